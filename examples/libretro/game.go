package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/lockstep/ramexpr"
)

// game is a ROM that runs on its own copy of a core.
type game struct {
	*ramexpr.Evaluator
	core     *core
	frontend *frontend
	status   lockstep.Status
	picture  *image.RGBA
	// folder has what the core saves, and the ROM as a file for a core that must open it by itself.
	folder    string
	extension string
	// The game's clock shows date at first, and goes by the frames that have run.
	date   time.Time
	frames int
}

func boot(launch lockstep.Launch, files *lockstep.Files, output *lockstep.Output) (lockstep.Game, error) {
	rom, err := files.ReadFile(launch.Path)
	if err != nil {
		return nil, err
	}
	chosen := launch.Options.(*options)
	c, err := openCoreFor(launch.Path, chosen.Core)
	if err != nil {
		return nil, err
	}
	chosen.Core = c.name // recorded, so that a replay gets the same one
	found := judge(c, launch.Path, rom)
	if found.Refusal != "" {
		c.close()
		return nil, errors.New(found.Refusal)
	}
	g, err := start(c, launch, rom, output, io.Discard)
	switch {
	case err != nil:
		return nil, err
	case !chosen.Snapshots:
		return g, nil // lockstep rewinds it by booting again
	case found.NoSnapshots != "":
		output.NoteOnce("warnings", fmt.Sprintf("the core %s goes back by replaying, as %s", c.name, found.NoSnapshots))
		return g, nil
	}
	return savingGame{g}, nil
}

// start runs frame 0. The core is the game's from here on, even if it fails.
func start(c *core, launch lockstep.Launch, rom []byte, output *lockstep.Output, echo io.Writer) (g *game, err error) {
	g = &game{core: c, frontend: newFrontend(output, echo), extension: extensionOf(launch.Path), date: launch.Date}
	g.Evaluator = ramexpr.New(g, nil)
	if c.thread.do(func() { err = g.load(launch.Path, rom) }); err != nil {
		g.release()
		return nil, err
	}
	g.Step(lockstep.Input{})
	return g, nil
}

func (g *game) load(path string, rom []byte) (err error) {
	name := filepath.Base(path)
	if g.folder, err = os.MkdirTemp("", "libretro"); err != nil {
		return err
	}
	g.frontend.saves = g.folder
	g.frontend.now.Store(g.date.Unix())
	if err := g.frontend.attach(g.core); err != nil {
		return err
	}
	if g.core.info.needsPath {
		// The session's own bytes, which the file on disk may no longer be.
		path = filepath.Join(g.folder, name)
		if err := os.WriteFile(path, rom, 0o600); err != nil {
			return err
		}
	}
	g.core.init()
	// A copy, as some cores patch the ROM in place.
	content := gameInfo{path: g.frontend.lend(path), data: g.frontend.lend(string(rom)), size: uintptr(len(rom))}
	if len(rom) == 0 || !g.core.loadGame(&content) {
		g.core.deinit()
		return g.cannotLoad(name)
	}
	for port := range uint32(len(g.frontend.buttons)) {
		g.core.setControllerPortDevice(port, deviceJoypad)
	}
	var av avInfo
	g.core.getSystemAVInfo(&av)
	g.frontend.frame.blank(int(av.width), int(av.height))
	details := map[string]any{"core": g.core.name, "core_version": unix.BytePtrToString(g.core.info.version), "ram_size": len(g.mainRAM())}
	if ranges := g.frontend.memory.ranges(len(g.mainRAM())); ranges != nil {
		details["memory_map"] = ranges
	}
	g.status = lockstep.Status{State: lockstep.Ready, FPS: max(1, int(math.Round(av.fps))), Details: details}
	return nil
}

func (g *game) cannotLoad(name string) error {
	if said := g.frontend.log.take(); said != nil {
		name += fmt.Sprintf(" (%.300s)", strings.Join(said, "; "))
	}
	return fmt.Errorf("the core %s cannot load %s; give a ROM for its console (%s), any BIOS that it needs in %s, or another core",
		g.core.name, name, unix.BytePtrToString(g.core.info.extensions), systemVariable)
}

func (g *game) Step(input lockstep.Input) {
	g.frontend.hold(input)
	g.frontend.now.Store(g.date.Unix() + int64(g.frames/g.status.FPS))
	g.core.thread.do(g.core.run)
	g.frames++
	g.frontend.passOnLog()
}

func (g *game) Status() lockstep.Status { return g.status }

func (g *game) Picture() image.Image {
	g.picture = g.frontend.frame.decode(g.picture)
	return g.picture
}

func (g *game) mainRAM() []byte {
	if ram := g.core.getMemoryData(systemRAM); ram != nil {
		return unsafe.Slice(ram, g.core.getMemorySize(systemRAM))
	}
	return g.frontend.memory.mainRAM(g.extension)
}

// Peek has main RAM from address 0, and past that the console's own addresses.
func (g *game) Peek(addr, length int) ([]byte, error) {
	ram := g.mainRAM()
	switch {
	case ram == nil && len(g.frontend.memory) == 0:
		return nil, errors.New("the core " + g.core.name + " does not show its RAM")
	case addr < len(ram) || len(g.frontend.memory) == 0:
		return ramexpr.Bytes(ram).Peek(addr, length)
	}
	if found := g.frontend.memory.read(addr, length); found != nil {
		return found, nil
	}
	ranges := g.frontend.memory.ranges(len(ram))
	if ram != nil {
		ranges = slices.Insert(ranges, 0, fmt.Sprintf("0x0-%#x", len(ram)-1))
	}
	return nil, fmt.Errorf("%#x is not within memory, which is at %s", addr, strings.Join(ranges, ", "))
}

func (g *game) Close() {
	g.core.thread.do(g.core.unloadGame)
	g.core.thread.do(g.core.deinit)
	g.release()
}

func (g *game) release() {
	g.core.close()
	g.frontend.detach()
	_ = os.RemoveAll(g.folder)
}

// stateSize is 0 if the core cannot save.
func (g *game) stateSize() (size uintptr) {
	g.core.thread.do(func() { size = g.core.serializeSize() })
	return size
}

// savingGame is a game whose core can save its state.
type savingGame struct{ *game }

// snapshot has the picture too, as a core draws none when it is restored.
type snapshot struct {
	state  []byte
	frame  frame
	frames int
}

func (s *snapshot) Size() int { return len(s.state) + len(s.frame.pixels) }

func (g savingGame) Save(old lockstep.Snapshot) lockstep.Snapshot {
	into, ok := old.(*snapshot)
	if !ok {
		into = &snapshot{}
	}
	into.state = append(into.state[:0], make([]byte, g.stateSize())...)
	if g.core.thread.do(func() { ok = g.core.serialize(into.state, uintptr(len(into.state))) }); !ok {
		panic("the core " + g.core.name + " failed to save its state")
	}
	into.frame.copyFrom(g.frontend.frame)
	into.frames = g.frames
	return into
}

func (g savingGame) Restore(from lockstep.Snapshot) {
	s := from.(*snapshot)
	var ok bool
	if g.core.thread.do(func() { ok = g.core.unserialize(s.state, uintptr(len(s.state))) }); !ok {
		panic("the core " + g.core.name + " refused a state that it had saved")
	}
	g.frontend.frame.copyFrom(s.frame)
	g.frames = s.frames
}
