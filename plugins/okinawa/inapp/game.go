package inapp

import "image"

// Game is what the library needs of a game. It may also implement [Cameras],
// [Scene] and [Reporter]. Every method is called on the game's thread, inside
// [App.EndFrame].
type Game interface {
	Window() Window
	// Capture returns a copy of the frame just drawn, at the window's size in
	// pixels. It is encoded on another thread, so the game must not reuse it.
	Capture() image.Image
}

// Window is the size of the framebuffer.
type Window struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Scale is how many pixels make one of the points that the game's pointer
	// is measured in: 2 on most HiDPI displays. Zero means 1.
	Scale float64 `json:"-"`
}

// Cameras is implemented by a game whose viewpoint an agent may set.
type Cameras interface {
	CameraNames() []string
	// View is the view through one of those cameras or, for "", the active one.
	View(camera string) View
	// SetView makes the view's camera the active one and applies the rest. It
	// may clamp the values.
	SetView(View)
	// Pose is where the active camera is, and how it is turned.
	Pose() Pose
}

// View is everything that decides what a camera shows.
type View struct {
	Camera string
	// Orbit says that the camera takes Yaw and Pitch. An overhead or fixed one
	// takes only Distance.
	Orbit  bool
	Avatar Vector
	// Yaw and Pitch are in degrees. A negative pitch looks down.
	Yaw, Pitch, Distance float64
}

// Pose is a camera's place in the world.
type Pose struct {
	Position Vector   `json:"position"`
	Rotation Rotation `json:"rotation_deg"`
}

// Vector is a position in the game's own units.
type Vector struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

// Rotation is in degrees.
type Rotation struct {
	Pitch float64 `json:"pitch"`
	Yaw   float64 `json:"yaw"`
	Roll  float64 `json:"roll"`
}

// Scene is implemented by a game whose items an agent may hide.
type Scene interface {
	ItemNames() []string
	SetItemVisible(name string, visible bool)
}

// Reporter is implemented by a game that adds to the result of get_state.
type Reporter interface {
	// State gives values that encode as JSON. The library's own keys win.
	State() map[string]any
}
