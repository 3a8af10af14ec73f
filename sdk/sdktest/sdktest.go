package sdktest

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// Config says how to start a plugin and what to play on it. Only Path is required.
type Config struct {
	// Path, Args and Env start the plugin. Env is added to the environment.
	Path      string
	Args, Env []string
	// Name, unless it is empty, is what the plugin must call itself.
	Name string

	// Game is what a lockstep plugin boots: a file, or the name of a sample. Default: "demo".
	Game string
	// Options are that game's boot options.
	Options map[string]any
	// Value is an expression that changes as that game is played, and Edit is code that changes the game.
	// Without them, the checks that use expressions and edits tell less.
	Value, Edit string
	// Open is the call that opens a session. Default: boot, with Game.
	Open Call
	// Slow is a call on that session that runs for 10 s or more, to be cancelled. Default: a lockstep
	// plugin's longest play.
	Slow Call

	// Patience is the longest wait for something that should come at once. Default: 15 s.
	Patience time.Duration
}

// Call is a tool, named without its backend, and its arguments.
type Call struct {
	Tool      string
	Arguments map[string]any
}

// Verdict is how a check came out.
type Verdict string

// The verdicts.
const (
	Passed  Verdict = "ok"
	Skipped Verdict = "--" // it does not apply to this plugin
	Failed  Verdict = "FAIL"
)

// Finding is the outcome of one check.
type Finding struct {
	Check   string
	Verdict Verdict
	// Text says what held, or else why the check failed or was skipped.
	Text string
}

type check struct {
	name, promise string
	run           func(*process) error
}

var checks = []check{
	{"start", "it starts, and answers only its host", checkStart},
	{"schemas", "its names and schemas suit every client", checkSchemas},
	{"errors", "each tool refuses bad arguments in one line", checkErrors},
	{"cancellation", "long work stops when cancelled or out of time", checkCancellation},
	{"frames", "it sends pictures while watched, and only then", checkFrames},
	{"determinism", "the same input gives the same run, also beside another session", checkDeterminism},
	{"seek", "going back gives each frame as it was", checkSeek},
	{"inputs", "it takes each kind of input that it says it does, and refuses the others", checkInputs},
	{"expressions", "until, watch, read and trace agree, and one that fails takes its frames back", checkExpressions},
	{"looking", "no question changes the run", checkLooking},
	{"replays", "saved play opens where it was, passes as a test, and reloads with no difference", checkReplays},
	{"restore", "a session comes back in a new process", checkRestore},
	{"shutdown", "it closes sessions, exits when its input ends, and leaves no file", checkShutdown},
}

// skip is the error of a check that does not apply.
type skip string

func (s skip) Error() string { return string(s) }

// Check runs the checks one by one. It stops early only for a plugin that cannot be started.
func Check(ctx context.Context, config Config) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		failures := map[string]string{}
		for _, c := range checks {
			finding, started := c.apply(ctx, config)
			if first, isKnown := failures[finding.Text]; isKnown {
				finding.Text = "as for " + first
			} else if finding.Verdict == Failed {
				failures[finding.Text] = c.name
			}
			if !yield(finding) || !started {
				return
			}
		}
	}
}

func (c check) apply(ctx context.Context, config Config) (finding Finding, started bool) {
	config.Game, config.Patience = cmp.Or(config.Game, "demo"), cmp.Or(config.Patience, 15*time.Second)
	p, err := start(ctx, config)
	if started = err == nil; started {
		defer p.close()
		err = c.run(p)
	}
	if _, isSkip := errors.AsType[skip](err); isSkip {
		return Finding{c.name, Skipped, err.Error()}, started
	} else if err != nil {
		return Finding{c.name, Failed, err.Error()}, started
	}
	return Finding{c.name, Passed, c.promise}, started
}

// Run fails the test for each check that the plugin fails, and logs the others.
func Run(t testing.TB, config Config) {
	t.Helper()
	for finding := range Check(t.Context(), config) {
		report := t.Logf
		if finding.Verdict == Failed {
			report = t.Errorf
		}
		report("%s %s: %s", finding.Verdict, finding.Check, finding.Text)
	}
}

// Build compiles a main package, such as ".", and returns the path of the program.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "plugin.exe") // Windows needs the ending, and no other system minds it
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", path, pkg).CombinedOutput(); err != nil {
		t.Fatalf("go build %s: %v\n%s", pkg, err, output)
	}
	return path
}
