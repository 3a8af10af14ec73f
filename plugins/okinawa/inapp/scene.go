package inapp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func (a *App) setView(ctx context.Context, _ *tool.Call, args wire.ViewArgs) (*tool.Result, error) {
	cameras, ok := a.game.(Cameras)
	if !ok {
		return nil, errors.New("this game has no cameras to set; steer it with keys and the mouse")
	}
	return a.answer(ctx, func() (any, error) {
		if names := cameras.CameraNames(); args.Camera != "" && !slices.Contains(names, args.Camera) {
			return nil, unknown("camera", args.Camera, names)
		}
		view := cameras.View(args.Camera)
		if !view.Orbit && (args.Yaw != nil || args.Pitch != nil) {
			return nil, tool.BadArguments("the camera %s takes only distance; yaw_deg and pitch_deg are for an orbit camera", view.Camera)
		}
		view.Avatar = Vector{or(args.X, view.Avatar.X), or(args.Y, view.Avatar.Y), or(args.Z, view.Avatar.Z)}
		view.Yaw, view.Pitch, view.Distance = or(args.Yaw, view.Yaw), or(args.Pitch, view.Pitch), or(args.Distance, view.Distance)
		cameras.SetView(view)
		return cameras.View("").args(), nil
	})
}

// args are the arguments that restore the view. They are not rounded, as the
// picture would then differ.
func (v View) args() wire.ViewArgs {
	args := wire.ViewArgs{Camera: v.Camera, X: &v.Avatar.X, Y: &v.Avatar.Y, Z: &v.Avatar.Z, Distance: &v.Distance}
	if v.Orbit {
		args.Yaw, args.Pitch = &v.Yaw, &v.Pitch
	}
	return args
}

// pose is the result of a key press.
func (a *App) pose() (*tool.Result, error) {
	if cameras, ok := a.game.(Cameras); ok {
		return tool.JSON(cameras.Pose())
	}
	return tool.JSON(struct{}{})
}

func (a *App) setItemVisible(ctx context.Context, _ *tool.Call, args wire.SetItemVisibleArgs) (*tool.Result, error) {
	scene, ok := a.game.(Scene)
	if !ok {
		return nil, errors.New("this game has no named items to show or hide")
	}
	return a.answer(ctx, func() (any, error) {
		names, changed := scene.ItemNames(), 0
		for _, name := range names {
			if name == args.Name || args.Prefix && strings.HasPrefix(name, args.Name) {
				scene.SetItemVisible(name, args.Visible)
				changed++
			}
		}
		if changed == 0 && !args.Prefix {
			return nil, unknown("item", args.Name, names)
		}
		return map[string]int{"changed": changed}, nil
	})
}

func (a *App) getState(ctx context.Context, _ *tool.Call, _ struct{}) (*tool.Result, error) {
	memory := map[string]float64{"resident_mb": round(residentBytes()/(1<<20), 1)}
	return a.answer(ctx, func() (any, error) {
		state := map[string]any{}
		if reporter, ok := a.game.(Reporter); ok {
			maps.Copy(state, reporter.State())
		}
		state["fps"], state["window"], state["memory"], state["input"] = a.timing.figures()["fps"], a.game.Window(), memory, a.reportInput()
		state["cameras"] = []string{}
		if cameras, ok := a.game.(Cameras); ok {
			pose := cameras.Pose()
			state["cameras"], state["view"] = cameras.CameraNames(), cameras.View("").args()
			state["position"], state["rotation_deg"] = pose.Position, pose.Rotation
		}
		if scene, ok := a.game.(Scene); ok {
			state["scene"] = map[string]int{"object_count": len(scene.ItemNames())}
		}
		return state, nil
	})
}
