package sdktest

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// The tests run their own binary again, as a plugin with a flaw.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "as" {
		goleak.VerifyTestMain(m)
	}
	flaw = os.Args[3]
	map[string]func(){"toy": serveToy, "raw": serveRaw}[os.Args[2]]()
}

func pluginWith(kind, flaw string) Config {
	self, _ := os.Executable()
	return Config{Path: self, Args: []string{"as", kind, flaw}, Env: []string{"GORACE=atexit_sleep_ms=0"}}
}

func TestASoundPluginPassesEveryCheck(t *testing.T) {
	t.Parallel()
	var passed int
	for finding := range Check(t.Context(), pluginWith("toy", "")) {
		if passed++; finding.Verdict != Passed {
			t.Errorf("%+v", finding)
		}
	}
	if passed != len(checks) {
		t.Errorf("%d of %d checks ran", passed, len(checks))
	}
}

func TestABrokenPluginFailsWithItsReason(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind, flaw, check, reason string
		adjust                    func(*Config)
	}{
		{"raw", "exit", "start", `it ended (exit status 3), saying "no licence file"`, nil},
		{"raw", "silent", "start", "it printed no line within", nil},
		{"raw", "chatty", "start", `it printed "Starting up..."`, nil},
		{"raw", "future", "start", "it speaks version 2 of the protocol, and this Playhead speaks 1", nil},
		{"raw", "trusting", "start", "it answered a request with a wrong secret", nil},
		{"raw", "misnamed", "start", "name its file playhead-plugin-raw", func(c *Config) { c.Name = "other" }},
		{"raw", "missing", "start", "it could not be started", func(c *Config) { c.Path += ".missing" }},
		{"raw", "long name", "schemas", `it has a tool named "raw_boot_a_game_and_then_wait_for_it"`, nil},
		{"raw", "type list", "schemas", "boot.at[] must have one plain type", nil},
		{"raw", "bad default", "schemas", "the schema of boot is not sound", nil},
		{"raw", "no object", "schemas", `must have "type": "object"`, nil},
		{"raw", "lax", "errors", `boot {"no_such_argument":1} was accepted`, nil},
		{"raw", "throws", "errors", `got no result: it failed with "TypeError"`, nil},
		{"raw", "stack trace", "errors", "which is not one line", nil},
		{"raw", "vague", "errors", `"invalid input", which does not name no_such_tool`, nil},
		{"raw", "prose", "frames", `gave "Booted!", which is not a JSON object`, nil},
		{"raw", "jpeg", "frames", "gave a picture that is not a PNG file", nil},
		{"raw", "miscounts", "frames", "has events_sent 2, but only 1 events came", nil},
		{"raw", "eager", "frames", "it sent a Frame while no one was watching", nil},
		{"raw", "blind", "frames", "no Frame came", nil},
		{"raw", "forgetful", "restore", "Restore failed: method Restore not implemented", nil},
		{"raw", "no abandon", "shutdown", "must offer abandon", nil},
		{"raw", "never closes", "shutdown", "sent no Closed event", nil},
		{"raw", "immortal", "shutdown", "it was still running", nil},
		{"toy", "stubborn", "cancellation", "after it was cancelled", func(c *Config) { c.Slow.Tool = "wait" }},
		{"toy", "wrong slow call", "cancellation", "the slow call, sleep, was refused", func(c *Config) { c.Slow.Tool = "sleep" }},
		{"toy", "no game", "frames", "the check needs a game", func(c *Config) { c.Game = "missing.rom" }},
		{"toy", "panic", "determinism", "the engine broke after frame 0: internal error in the game: out of sprites", nil},
		{"toy", "random", "determinism", "played a second time, frame", nil},
		{"toy", "global", "determinism", "played beside another session, frame", nil},
		{"toy", "half a snapshot", "seek", "; a snapshot must hold all", nil},
		{"toy", "per process", "restore", "restored in a new process, playing the past again gave another run", nil},
		{"toy", "litter", "shutdown", "it left litter", nil},
	} {
		t.Run(c.flaw, func(t *testing.T) {
			t.Parallel()
			config := pluginWith(c.kind, c.flaw)
			if c.adjust != nil {
				c.adjust(&config)
			}
			check := checks[slices.IndexFunc(checks, func(k check) bool { return k.name == c.check })]
			// Several flaws show only when patience runs out, so try little of it first.
			var finding Finding
			for _, config.Patience = range []time.Duration{500 * time.Millisecond, 10 * time.Second} {
				if finding, _ = check.apply(t.Context(), config); finding.Verdict == Failed && strings.Contains(finding.Text, c.reason) {
					return
				}
			}
			t.Errorf("got %+v\nwant a failure with %s", finding, c.reason)
		})
	}
}
