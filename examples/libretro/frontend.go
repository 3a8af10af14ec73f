package main

import (
	"cmp"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/playhead-dev/playhead/sdk/lockstep"
)

// frontend is what one core calls back: for its settings, for input, and with each picture.
type frontend struct {
	callbacks *callbacks
	output    *lockstep.Output
	log       coreLog
	memory    memoryMap
	buttons   [2]uint32
	frame     frame
	format    pixelFormat
	// turbo has a bit for each button that the core would press over and over. Cores leave its timer
	// out of their saved state, so a game that used one could not be rewound.
	turbo uint32
	// settings holds the default of each of the core's own.
	settings map[string]*byte
	// saves is a folder that starts empty, as a saved game would reach the next run.
	saves string
	// now is what the core gets from C's time.
	now atomic.Int64
	// lent keeps alive the memory to which the core has pointers.
	lent []*byte
}

// callbacks are C functions that lead to one frontend, as libretro passes them nothing to tell cores
// apart by. A process can make only 2,000 and never frees one, so they are used again.
type callbacks struct {
	owner                                            *frontend
	environment, videoRefresh, inputState, log, time uintptr
}

var spare struct {
	sync.Mutex
	callbacks []*callbacks
}

var (
	ignore       = purego.NewCallback(func() {})
	discardAudio = purego.NewCallback(func(_ unsafe.Pointer, frames uintptr) uintptr { return frames })
)

func takeCallbacks() *callbacks {
	spare.Lock()
	defer spare.Unlock()
	if last := len(spare.callbacks) - 1; last >= 0 {
		c := spare.callbacks[last]
		spare.callbacks = spare.callbacks[:last]
		return c
	}
	c := &callbacks{}
	c.environment = purego.NewCallback(func(command uint32, data unsafe.Pointer) bool { return c.owner.environment(command, data) })
	c.inputState = purego.NewCallback(func(port, device, _, id uint32) uint32 { return c.owner.inputState(port, device, id) })
	c.log = newLogCallback(func(text string) { c.owner.log.add(text) })
	c.time = purego.NewCallback(func(also *int64) int64 {
		now := c.owner.now.Load()
		if also != nil {
			*also = now
		}
		return now
	})
	c.videoRefresh = purego.NewCallback(func(pixels *byte, width, height uint32, pitch uintptr) {
		if pixels != nil { // nil repeats the last picture
			c.owner.frame.capture(pixels, int(width), int(height), int(pitch), c.owner.format)
		}
	})
	return c
}

func newFrontend(output *lockstep.Output, echo io.Writer) *frontend {
	f := &frontend{callbacks: takeCallbacks(), output: output, log: coreLog{echo: echo}, settings: map[string]*byte{}}
	f.callbacks.owner = f
	return f
}

func (f *frontend) attach(c *core) error {
	c.setEnvironment(f.callbacks.environment)
	c.setVideoRefresh(f.callbacks.videoRefresh)
	c.setInputState(f.callbacks.inputState)
	c.setInputPoll(ignore)
	c.setAudioSample(ignore)
	c.setAudioSampleBatch(discardAudio)
	// Cores set a cartridge's clock by the time, and some seed the noise in RAM with it.
	return c.redirect("time", f.callbacks.time)
}

func (f *frontend) detach() {
	spare.Lock()
	defer spare.Unlock()
	f.callbacks.owner, spare.callbacks = nil, append(spare.callbacks, f.callbacks)
}

func (f *frontend) hold(input lockstep.Input) {
	for port, held := range input.Buttons {
		var pad uint32
		for i, id := range joypadIDs {
			pad |= held >> i & 1 << id
		}
		if f.buttons[port] = pad &^ f.turbo; pad&f.turbo != 0 {
			f.output.NoteOnce("warnings", "a button that is turbo on this core was left out, as it cannot be rewound; tap a or b instead")
		}
	}
}

// passOnLog is for the game's own goroutine, as the output is.
func (f *frontend) passOnLog() {
	for _, line := range f.log.take() {
		f.output.Log(line)
	}
}

func (f *frontend) inputState(port, device, id uint32) uint32 {
	const allButtons = 256
	switch {
	case device != deviceJoypad || int(port) >= len(f.buttons):
		return 0
	case id == allButtons:
		return f.buttons[port]
	}
	return f.buttons[port] >> id & 1
}

// The RETRO_ENVIRONMENT_* commands that are served. A core must do without any other.
const (
	getCanDupe          = 3
	setMessage          = 6
	getSystemDirectory  = 9
	setPixelFormat      = 10
	setInputDescriptors = 11
	getVariable         = 15
	setVariables        = 16
	getLogInterface     = 27
	getSaveDirectory    = 31
	setMemoryMaps       = 36 | 0x10000
	getInputBitmasks    = 51 | 0x10000
)

type (
	variable        struct{ key, value *byte }
	inputDescriptor struct {
		_, device, _, id uint32
		description      *byte
	}
)

func (f *frontend) environment(command uint32, data unsafe.Pointer) bool {
	if data == nil {
		return command == getInputBitmasks
	}
	switch command {
	case getCanDupe, getInputBitmasks:
		*(*bool)(data) = true
	case setMessage:
		f.log.add(unix.BytePtrToString(*(**byte)(data)))
	case getLogInterface:
		*(*uintptr)(data) = f.callbacks.log
	case setMemoryMaps:
		f.memory = readMemoryMap(data)
	case getSystemDirectory:
		give((**byte)(data), f.lend(cmp.Or(os.Getenv(systemVariable), os.DevNull)))
	case getSaveDirectory:
		give((**byte)(data), f.lend(f.saves))
	case setPixelFormat:
		if *(*pixelFormat)(data) > rgb565 {
			return false
		}
		f.format = *(*pixelFormat)(data)
	case setInputDescriptors:
		for d := (*inputDescriptor)(data); d.description != nil; d = next(d) {
			if d.device == deviceJoypad && strings.Contains(unix.BytePtrToString(d.description), "Turbo") {
				f.turbo |= 1 << d.id
			}
		}
	case setVariables:
		for v := (*variable)(data); v.key != nil; v = next(v) {
			// "Description; default|other|..."
			_, choices, _ := strings.Cut(unix.BytePtrToString(v.value), "; ")
			first, _, _ := strings.Cut(choices, "|")
			f.settings[unix.BytePtrToString(v.key)] = f.lend(first)
		}
	case getVariable:
		v := (*variable)(data)
		value := f.settings[unix.BytePtrToString(v.key)]
		give(&v.value, value)
		return value != nil
	default:
		return false
	}
	return true
}

// lend returns a C string that stays good for as long as the frontend.
func (f *frontend) lend(text string) *byte {
	first := &append([]byte(text), 0)[0]
	f.lent = append(f.lent, first)
	return first
}

// give sets one of the core's pointers. Set as a pointer, the collector would follow the rubbish that it held.
func give(to **byte, text *byte) { *(*uintptr)(unsafe.Pointer(to)) = uintptr(unsafe.Pointer(text)) }

// next returns what follows an item of a C array.
func next[T any](item *T) *T { return &unsafe.Slice(item, 2)[1] }
