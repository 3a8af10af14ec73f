package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/ebitengine/purego"
)

// The structs and constants of libretro.h that a core's own functions take.
type (
	systemInfo struct {
		_, version, extensions *byte
		needsPath, _           bool
	}
	gameInfo struct {
		path, data *byte
		size       uintptr
		_          *byte
	}
	avInfo struct {
		width, height, _, _ uint32
		_                   float32
		fps, _              float64
	}
)

const (
	apiVersion   = 1
	deviceJoypad = 1
	systemRAM    = 2
)

// core is a loaded copy of a core's library, which shares no state with any other.
type core struct {
	name, path string
	library    uintptr
	info       systemInfo
	thread     thread

	apiVersion                    func() uint32
	getSystemInfo                 func(*systemInfo)
	getSystemAVInfo               func(*avInfo)
	init, deinit, run, unloadGame func()
	loadGame                      func(*gameInfo) bool
	setControllerPortDevice       func(port, device uint32)
	serializeSize                 func() uintptr
	serialize, unserialize        func(state []byte, size uintptr) bool
	getMemoryData                 func(id uint32) *byte
	getMemorySize                 func(id uint32) uintptr

	setEnvironment, setVideoRefresh, setInputPoll, setInputState, setAudioSample, setAudioSampleBatch func(callback uintptr)
}

func openCore(name, path string) (*core, error) {
	library, err := openCopy(path)
	if err != nil {
		return nil, fmt.Errorf("the core %s cannot be loaded: %w", path, err)
	}
	c := &core{name: name, path: path, library: library}
	if c.thread, err = startThread(); err != nil {
		return nil, errors.Join(err, purego.Dlclose(library))
	}
	for symbol, function := range map[string]any{
		"api_version": &c.apiVersion, "get_system_info": &c.getSystemInfo, "get_system_av_info": &c.getSystemAVInfo,
		"init": &c.init, "deinit": &c.deinit, "run": &c.run, "load_game": &c.loadGame, "unload_game": &c.unloadGame,
		"set_controller_port_device": &c.setControllerPortDevice,
		"serialize_size":             &c.serializeSize, "serialize": &c.serialize, "unserialize": &c.unserialize,
		"get_memory_data": &c.getMemoryData, "get_memory_size": &c.getMemorySize,
		"set_environment": &c.setEnvironment, "set_video_refresh": &c.setVideoRefresh,
		"set_input_poll": &c.setInputPoll, "set_input_state": &c.setInputState,
		"set_audio_sample": &c.setAudioSample, "set_audio_sample_batch": &c.setAudioSampleBatch,
	} {
		address, err := purego.Dlsym(library, "retro_"+symbol)
		if err != nil {
			c.close()
			return nil, fmt.Errorf("%s is not a libretro core: it has no retro_%s", path, symbol)
		}
		purego.RegisterFunc(function, address)
	}
	if version := c.apiVersion(); version != apiVersion {
		c.close()
		return nil, fmt.Errorf("the core %s is for version %d of libretro, not %d", path, version, apiVersion)
	}
	c.getSystemInfo(&c.info)
	return c, nil
}

// openCopy loads a library anew. The system loads each file only once, so it is given a new file.
func openCopy(path string) (library uintptr, err error) {
	code, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	file, err := os.CreateTemp("", "libretro")
	if err != nil {
		return 0, err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(code)
	if err = errors.Join(err, file.Close()); err != nil {
		return 0, err
	}
	runtime.LockOSThread() // the reason for a failure is kept by thread
	defer runtime.UnlockOSThread()
	return purego.Dlopen(file.Name(), purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func (c *core) close() {
	c.thread.stop()
	_ = purego.Dlclose(c.library)
}
