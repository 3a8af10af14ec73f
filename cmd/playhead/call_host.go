package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/host/door"
	"github.com/playhead-dev/playhead/host/store"
)

// hostStartTime is how long the shell waits for its host.
const hostStartTime = 30 * time.Second

// settings match the variables that can change what a host does.
var settings = regexp.MustCompile(`^(PLAYHEAD_|PICO8_|OKINAWA_|LIBRETRO_|\w+_BIN=|PATH=|DISPLAY=|WAYLAND_DISPLAY=)`)

// shellClient reaches the background host that has this shell's program, flags and settings. Any other
// gets a host of its own, and the two hand sessions to each other through the store.
type shellClient struct {
	self, root, socket string
	flags              []string
}

func newShellClient(flags *hostFlags) (c *shellClient, err error) {
	c = &shellClient{flags: []string{
		"--backends=" + strings.Join(flags.Backends, ","), "--viewer=" + strconv.FormatBool(flags.Viewer),
		"--viewer-port=" + strconv.Itoa(flags.ViewerPort), "--viewer-chunk=" + strconv.Itoa(flags.ViewerChunk), fmt.Sprint("--memory=", flags.Memory),
	}}
	if flags.PluginDir != "" {
		whole, _ := filepath.Abs(flags.PluginDir) // the root needs the working folder too
		c.flags = append(c.flags, "--plugin-dir="+whole)
	}
	if c.root, err = filepath.Abs(cmp.Or(flags.Root, ".")); err != nil {
		return nil, err
	}
	if info, err := os.Stat(c.root); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the root %s is not a folder; give one that exists", c.root)
	}
	if c.self, err = os.Executable(); err != nil {
		return nil, err
	}
	folder, err := door.Folder(store.At(stateFolder()))
	key := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !settings.MatchString(variable) })
	slices.Sort(key)
	c.socket = filepath.Join(folder, fmt.Sprintf("shell-%.4x.sock", sha256.Sum256(fmt.Append(nil, c.self, c.root, c.flags, key))))
	return c, err
}

// stampOf tells a program from its other versions.
func stampOf(program string) string {
	info, err := os.Stat(program)
	if err != nil {
		return "gone"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// ask starts the host if there is none, or none of this version.
func (c *shellClient) ask(ctx context.Context, request door.Request, onProgress func(door.Progress)) (door.Reply, error) {
	request.Root, request.Binary = c.root, stampOf(c.self)
	var exited <-chan error
	for began := time.Now(); time.Since(began) < hostStartTime && ctx.Err() == nil; {
		reply, err := door.Ask(ctx, c.socket, request, onProgress)
		if reply.IsOutdated {
			fmt.Fprintln(os.Stderr, "Playhead has been upgraded, so its background host is being restarted.")
		} else if !errors.Is(err, door.ErrClosed) {
			return reply, err
		}
		if exited == nil {
			exited = c.start()
		}
		select {
		case err := <-exited:
			if exited = nil; err != nil {
				return reply, err
			}
			time.Sleep(20 * time.Millisecond) // another is starting, or has yet to finish
		case <-time.After(2 * time.Millisecond):
		}
	}
	return door.Reply{}, fmt.Errorf("the background host did not start within %v; its log is %s.log", hostStartTime, c.socket)
}

// start returns what delivers the end of the host that it starts.
func (c *shellClient) start() <-chan error {
	exited := make(chan error, 1)
	// Each start writes to a log of its own, which the one that becomes the host gives the lasting name.
	log, err := os.CreateTemp(filepath.Dir(c.socket), "start-*.log")
	if err != nil {
		exited <- err
		return exited
	}
	defer log.Close()
	cmd := exec.Command(c.self, slices.Concat(c.flags, []string{"--root=" + c.root, "shell-host", c.socket, log.Name()})...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, door.Detached()
	if err := cmd.Start(); err != nil {
		exited <- errors.Join(err, os.Remove(log.Name()))
		return exited
	}
	go func() {
		err := cmd.Wait()
		said, _ := os.ReadFile(log.Name()) // it is gone once the host has started
		if _ = os.Remove(log.Name()); err != nil {
			err = errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(string(said)), "playhead: error: "), "the background host ended: "+err.Error()))
		}
		exited <- err
	}()
	return exited
}

// shellHostCmd is the background host.
type shellHostCmd struct {
	Socket string        `arg:""`
	Log    string        `arg:""`
	Idle   time.Duration `env:"PLAYHEAD_IDLE" default:"10m"`
}

func (c *shellHostCmd) Run(ctx context.Context, flags *hostFlags) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	lock := flock.New(c.Socket + ".lock")
	if isOurs, err := lock.TryLock(); err != nil || !isOurs {
		_ = os.Remove(c.Log) // whoever started this may have gone
		return err
	}
	defer lock.Close()
	flags.stateDir = stateFolder()
	flags.shell = &host.Shell{Socket: c.Socket, Binary: func() string { return stampOf(self) }, IdleTime: max(c.Idle, time.Second/10)}
	h, stop, err := flags.startViewed(ctx)
	if err != nil {
		return err
	}
	defer stop()
	_ = os.Rename(c.Log, c.Socket+".log") // Windows keeps the name of an open file
	defer os.Remove(c.Socket + ".log")
	h.ServeShell(ctx)
	return nil
}
