package main

import (
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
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
	// folder has the ROM as a file, for a core that must open it by itself.
	folder string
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
	g := &game{core: c, frontend: attachFrontend(c, output)}
	g.Evaluator = ramexpr.New(g, nil)
	if err := g.load(launch.Path, rom); err != nil {
		g.release()
		return nil, err
	}
	g.Step(lockstep.Input{})
	if !chosen.Snapshots || c.serializeSize() == 0 {
		return g, nil // lockstep rewinds it by booting again
	}
	return savingGame{g}, nil
}

func (g *game) load(path string, rom []byte) (err error) {
	name := filepath.Base(path)
	g.core.init()
	if g.core.info.needsPath {
		// The session's own bytes, which the file on disk may no longer be.
		if g.folder, err = os.MkdirTemp("", "libretro"); err != nil {
			return err
		}
		path = filepath.Join(g.folder, name)
		if err := os.WriteFile(path, rom, 0o600); err != nil {
			return err
		}
	}
	// A copy, as some cores patch the ROM in place.
	content := gameInfo{path: g.frontend.lend(path), data: g.frontend.lend(string(rom)), size: uintptr(len(rom))}
	if len(rom) == 0 || !g.core.loadGame(&content) {
		return fmt.Errorf("the core %s cannot load %s; give a ROM for its console (%s), or another core", g.core.name, name, unix.BytePtrToString(g.core.info.extensions))
	}
	for port := range uint32(len(g.frontend.buttons)) {
		g.core.setControllerPortDevice(port, deviceJoypad)
	}
	var av avInfo
	g.core.getSystemAVInfo(&av)
	g.frontend.frame.blank(int(av.width), int(av.height))
	g.status = lockstep.Status{State: lockstep.Ready, FPS: max(1, int(math.Round(av.fps))), Details: map[string]any{
		"core": g.core.name, "core_version": unix.BytePtrToString(g.core.info.version), "ram_size": g.core.getMemorySize(systemRAM),
	}}
	return nil
}

func (g *game) Step(input lockstep.Input) {
	g.frontend.hold(input)
	g.core.run()
}

func (g *game) Status() lockstep.Status { return g.status }

func (g *game) Picture() image.Image {
	g.picture = g.frontend.frame.decode(g.picture)
	return g.picture
}

func (g *game) Peek(addr, length int) ([]byte, error) {
	ram := g.core.getMemoryData(systemRAM)
	if ram == nil {
		return nil, errors.New("the core " + g.core.name + " does not show its RAM")
	}
	return ramexpr.Bytes(unsafe.Slice(ram, g.core.getMemorySize(systemRAM))).Peek(addr, length)
}

func (g *game) Close() {
	g.core.unloadGame()
	g.release()
}

func (g *game) release() {
	g.core.deinit()
	g.core.close()
	g.frontend.detach()
	_ = os.RemoveAll(g.folder)
}

// savingGame is a game whose core can save its state.
type savingGame struct{ *game }

// snapshot has the picture too, as a core draws none when it is restored.
type snapshot struct {
	state []byte
	frame frame
}

func (s *snapshot) Size() int { return len(s.state) + len(s.frame.pixels) }

func (g savingGame) Save(old lockstep.Snapshot) lockstep.Snapshot {
	into, ok := old.(*snapshot)
	if !ok {
		into = &snapshot{}
	}
	into.state = append(into.state[:0], make([]byte, g.core.serializeSize())...)
	if !g.core.serialize(into.state, uintptr(len(into.state))) {
		panic("the core " + g.core.name + " failed to save its state")
	}
	into.frame.copyFrom(g.frontend.frame)
	return into
}

func (g savingGame) Restore(from lockstep.Snapshot) {
	s := from.(*snapshot)
	if !g.core.unserialize(s.state, uintptr(len(s.state))) {
		panic("the core " + g.core.name + " refused a state that it had saved")
	}
	g.frontend.frame.copyFrom(s.frame)
}
