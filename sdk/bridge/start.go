package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os/exec"
	"time"

	"github.com/playhead-dev/playhead/sdk/child"
	"github.com/playhead-dev/playhead/sdk/game"
)

// protocol is the version of the messages.
const protocol = 1

// The defaults of [Program].
const (
	usualBootTime  = 60 * time.Second
	usualFrameTime = 10 * time.Second
)

// Program is an engine with a script in it, ready to be started.
type Program struct {
	// Name is the engine's, for errors.
	Name string
	// Command has not been started. It gets PLAYHEAD_PORT and PLAYHEAD_SECRET beside its own environment,
	// and its Stdout and Stderr are replaced.
	Command *exec.Cmd
	// Path and Folder are what the boot message says of the game, and Saves where it may write.
	Path, Folder, Saves string
	// Extra, unless it is nil, goes in the boot message as "extra".
	Extra any
	// Source has the files that the script names, from which the text of a line is filled in. Default: the
	// boot's Files.
	Source fs.FS
	// IgnoresOutput keeps standard output out of the log, for a script that sends "log" itself.
	IgnoresOutput bool
	// BootTime is how long the engine may take to connect and then to boot, and FrameTime how long it may
	// be silent after that. On a busy machine both stretch. Default: 60 and 10 seconds.
	// A BootTime that is set is allowed for a picture too.
	BootTime, FrameTime time.Duration
	// Hear, unless it is nil, gets each "tell" that this package does not know, as its whole line. The script
	// is sent the reply, unless that is nil. An error breaks the runner.
	Hear func(tell string, line json.RawMessage) (reply any, err error)
	// Closed, unless it is nil, is called once the engine has ended, while its folder is still there.
	Closed func()
}

// Start boots a game. prepare gets a private folder, which lasts as long as the runner, and says what to
// run. ctx bounds the boot alone.
func Start(ctx context.Context, boot game.Boot, prepare func(*child.Folder) (*Program, error)) (*Runner, game.Ran, error) {
	folder, err := child.NewFolder("bridge")
	if err != nil {
		return nil, game.Ran{}, err
	}
	program, err := prepare(folder)
	if err != nil {
		folder.Remove()
		return nil, game.Ran{}, err
	}
	r := &Runner{program: program, folder: folder, files: boot.Files, output: boot.Output, source: newSource(program.Source, boot.Files)}
	ran, err := r.boot(ctx, boot)
	if err != nil {
		r.Close()
		return nil, game.Ran{}, err
	}
	return r, ran, nil
}

// dateOf is a game's calendar at frame 0. Most games seed their random numbers from the time, so it follows
// from the seed and not from the real date: only then does the same seed give the same run.
func dateOf(seed int) int64 {
	const year = 365 * 24 * 60 * 60
	return time.Date(2025, time.January, 1, 12, 0, 0, 0, time.UTC).Unix() + int64(uint32(seed)%year)
}

func (r *Runner) boot(ctx context.Context, boot game.Boot) (ran game.Ran, err error) {
	p := r.program
	r.patience = cmp.Or(p.BootTime, usualBootTime)
	if r.link, err = connect(ctx, r.folder, p, r.patience); err != nil {
		return ran, err
	}
	ran, err = r.load(ctx, boot)
	r.abilities.Footprint = max(r.abilities.Footprint, r.link.process.Memory())
	return ran, err
}

// load has a script that has connected run frame 0.
func (r *Runner) load(ctx context.Context, boot game.Boot) (ran game.Ran, err error) {
	p := r.program
	asked := bootMessage{
		Protocol: protocol, Path: p.Path, Folder: p.Folder, Saves: p.Saves, Seed: boot.Seed, Date: dateOf(boot.Seed),
		Options: boot.Options, Extra: p.Extra, IsFirst: boot.IsFirst, IsInspected: boot.IsInspected, Probe: probeOf(boot.Probe),
	}
	if asked.Options == nil {
		asked.Options = struct{}{}
	}
	var answer bootAnswer
	if err := r.Call(ctx, "boot", asked, &answer); err != nil {
		return ran, err
	}
	r.patience = cmp.Or(p.FrameTime, usualFrameTime)
	if err := r.learn(&answer); err != nil {
		return ran, fmt.Errorf("%s's answer to boot %w", p.Name, err)
	}
	if err := r.gather(&ran, &answer.outcome, boot.Probe); err != nil {
		return ran, err
	}
	if len(answer.Details) > 0 {
		ran.Status.Details = answer.Details
	}
	r.details = ran.Status.Details
	if boot.IsCheck && !r.can["digest"] { // it is never looked at
		return ran, nil
	}
	return ran, r.addDigest(ctx, &ran, answer.Digest)
}
