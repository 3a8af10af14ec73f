package demo

import (
	"math"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp"
)

const (
	orbit    = "orbit"
	overhead = "overhead"

	eyeHeight   = 1.2
	turnSpeed   = 90 // degrees a second
	hopSeconds  = 0.5
	worldExtent = 1000
)

// rig is the avatar and its cameras. It implements [inapp.Cameras].
type rig struct {
	active           string
	avatar           vec
	yaw, pitch       float64
	distance, height float64
	// hop is the seconds left of a jump.
	hop float64
	// grip is where the pointer was last frame, while it turns the camera.
	grip *inapp.Pointer
}

func newRig() rig {
	return rig{active: orbit, avatar: vec{0, 0, 1}, yaw: 352, pitch: -16, distance: 17, height: 34}
}

func (r *rig) CameraNames() []string { return []string{orbit, overhead} }

func (r *rig) View(camera string) inapp.View {
	avatar := inapp.Vector{X: r.avatar.x, Y: r.avatar.y, Z: r.avatar.z}
	if camera == overhead || camera == "" && r.active == overhead {
		return inapp.View{Camera: overhead, Avatar: avatar, Pitch: -90, Distance: r.height}
	}
	return inapp.View{Camera: orbit, Orbit: true, Avatar: avatar, Yaw: r.yaw, Pitch: r.pitch, Distance: r.distance}
}

// SetView keeps thousandths, so that a view reads well and restores exactly.
func (r *rig) SetView(v inapp.View) {
	within := func(value, least, most float64) float64 { return thousandths(max(least, min(value, most))) }
	r.active = v.Camera
	r.avatar = vec{within(v.Avatar.X, -worldExtent, worldExtent), within(v.Avatar.Y, -worldExtent, worldExtent), within(v.Avatar.Z, -worldExtent, worldExtent)}
	if v.Orbit {
		r.yaw, r.pitch, r.distance = thousandths(math.Mod(v.Yaw, 360)), within(v.Pitch, -90, 90), within(v.Distance, 1, worldExtent)
	} else {
		r.height = within(v.Distance, 1, worldExtent)
	}
}

func thousandths(value float64) float64 { return math.Round(value*1000)/1000 + 0 } // the sum turns -0 into 0

func (r *rig) Pose() inapp.Pose {
	v, at := r.View(""), r.eye().origin
	return inapp.Pose{
		Position: inapp.Vector{X: thousandths(at.x), Y: thousandths(at.y), Z: thousandths(at.z)},
		Rotation: inapp.Rotation{Pitch: v.Pitch, Yaw: v.Yaw},
	}
}

func (r *rig) eye() basis {
	v := r.View("")
	eye := looking(v.Yaw, v.Pitch)
	eye.origin = r.avatar.sub(eye.forward.times(v.Distance))
	if v.Orbit {
		eye.origin.y += eyeHeight
	}
	return eye
}

// avatarPlace has the avatar face as the camera does, so a view decides that too.
func (r *rig) avatarPlace() placement {
	part := r.hop / hopSeconds
	return placement{r.avatar.add(vec{y: 4 * part * (1 - part)}), r.View("").Yaw, 1}
}

// steer walks with W, A, S and D, turns with the arrows, jumps with space, and
// changes camera with 1 and 2.
func (r *rig) steer(in *inapp.Input, seconds, speed float64) {
	if r.hop = max(0, r.hop-seconds); in.Pressed("space") && r.hop == 0 {
		r.hop = hopSeconds
	}
	if in.Pressed("1") {
		r.active = orbit
	} else if in.Pressed("2") {
		r.active = overhead
	}
	axis := func(less, more string) (amount float64) {
		if in.Down(less) {
			amount -= seconds
		}
		if in.Down(more) {
			amount += seconds
		}
		return amount
	}
	v := r.View("")
	level := looking(v.Yaw, 0)
	step := level.forward.times(axis("s", "w")).add(level.right.times(axis("a", "d"))).times(speed)
	v.Avatar.X, v.Avatar.Z = v.Avatar.X+step.x, v.Avatar.Z+step.z
	v.Yaw, v.Pitch = v.Yaw+turnSpeed*axis("left", "right"), v.Pitch+turnSpeed*axis("down", "up")
	r.SetView(v)
}

// look turns the camera with a drag, and moves it in and out with the wheel.
func (r *rig) look(p inapp.Pointer) {
	const degreesPerPoint = 0.3
	v := r.View("")
	v.Distance *= math.Pow(0.9, p.Wheel)
	switch {
	case p.Down == 0:
		r.grip = nil
	case r.grip != nil:
		v.Yaw, v.Pitch = v.Yaw+degreesPerPoint*(p.X-r.grip.X), v.Pitch-degreesPerPoint*(p.Y-r.grip.Y)
		*r.grip = p
	default:
		r.grip = new(p)
	}
	r.SetView(v)
}
