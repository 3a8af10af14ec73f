package godot

import (
	"bufio"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/sdk/child"
)

// display is where Godot's windows open.
type display struct {
	// env is empty for the person's own.
	env []string
}

func (d display) isOurs() bool { return len(d.env) > 0 }

const (
	// displayFootprint is about what Xvfb takes.
	displayFootprint = 100 << 20
	// displayIdleTime is how long it outlasts its last game.
	displayIdleTime = 2 * time.Minute
)

// virtual is the one Xvfb of this process.
var virtual struct {
	sync.Mutex
	display
	folder  *child.Folder
	process *child.Process
	users   int
	closing *time.Timer
}

// close is called once for each display that was opened.
func (d display) close() {
	if !d.isOurs() {
		return
	}
	virtual.Lock()
	defer virtual.Unlock()
	if virtual.users--; virtual.closing != nil {
		virtual.closing.Stop()
	}
	virtual.closing = time.AfterFunc(displayIdleTime, func() {
		virtual.Lock()
		defer virtual.Unlock()
		if virtual.users == 0 && virtual.process != nil {
			virtual.folder.Remove()
			virtual.process = nil
		}
	})
}

// CheckDisplay returns why no picture can be taken on this machine, or nil.
func CheckDisplay() error {
	if hasXvfb() || runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" {
		return nil
	}
	return errors.New(`there is no display for Godot to draw on; install Xvfb (apt install xvfb), or boot with the option draw: "none"`)
}

func hasXvfb() bool {
	_, err := exec.LookPath("Xvfb")
	return err == nil && runtime.GOOS != "darwin"
}

// openDisplay prefers Xvfb even to a real display, as there no window is in the person's way.
func openDisplay() (display, error) {
	if !hasXvfb() {
		return display{}, CheckDisplay()
	}
	virtual.Lock()
	defer virtual.Unlock()
	if virtual.process != nil {
		select {
		case <-virtual.process.Exited():
			virtual.folder.Remove()
			virtual.process = nil
		default:
			virtual.users++
			return virtual.display, nil
		}
	}
	folder, err := child.NewFolder("xvfb")
	if err != nil {
		return display{}, err
	}
	if virtual.process, virtual.display, err = startXvfb(folder); err != nil {
		folder.Remove()
		return display{}, fmt.Errorf("starting Xvfb: %w", err)
	}
	virtual.folder = folder
	virtual.users++
	return virtual.display, nil
}

func startXvfb(folder *child.Folder) (*child.Process, display, error) {
	authority := filepath.Join(folder.Path, "authority")
	if err := os.WriteFile(authority, newAuthority(), 0o600); err != nil {
		return nil, display{}, err
	}
	numbers, told, err := os.Pipe()
	if err != nil {
		return nil, display{}, err
	}
	defer numbers.Close()
	var complaints child.Tail
	// With no socket file, one that is killed leaves nothing behind. Linux's clients find its abstract socket.
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-auth", authority, "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset")
	if cmd.Stdout, cmd.Stderr = told, &complaints; runtime.GOOS == "linux" {
		cmd.Args = append(cmd.Args, "-nolisten", "unix")
	}
	process, err := folder.Start(cmd)
	if _ = told.Close(); err != nil {
		return nil, display{}, err
	}
	_ = numbers.SetReadDeadline(time.Now().Add(time.Minute)) // a pipe takes one wherever there is an Xvfb
	number, err := bufio.NewReader(numbers).ReadString('\n')
	if err != nil {
		return nil, display{}, fmt.Errorf("it named no display: %.300q", complaints.String())
	}
	return process, display{[]string{"DISPLAY=:" + strings.TrimSpace(number), "XAUTHORITY=" + authority, "WAYLAND_DISPLAY="}}, nil
}

// newAuthority returns an Xauthority file with one cookie for any display, which keeps other users out.
func newAuthority() []byte {
	const anyAddress, cookieSize = 0xffff, 16
	file := binary.BigEndian.AppendUint16(nil, anyAddress)
	for _, field := range [...]string{"", "", "MIT-MAGIC-COOKIE-1", rand.Text()[:cookieSize]} {
		file = append(binary.BigEndian.AppendUint16(file, uint16(len(field))), field...)
	}
	return file
}
