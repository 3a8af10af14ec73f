package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/sdk/lockstep"
)

// A core that crashes would take every session with it, and one whose runs differ would give wrong
// answers. So each ROM first has a short trial, in this program run again with trialVariable set.
const (
	trialVariable = "PLAYHEAD_LIBRETRO_TRIAL"
	trialFrames   = 16
	trialTime     = 20 * time.Second
)

// verdict is what a trial found. Before each risk, the trial writes the one that holds if it dies there.
type verdict struct {
	// Refusal is why the ROM cannot be played, and NoSnapshots why it must be rewound by replaying.
	Refusal, NoSnapshots string
	Survived             bool
}

type trialKey struct {
	corePath, name, systemFolder string
	rom                          [sha256.Size]byte
}

var verdicts sync.Map // of trialKey to a func that gives the verdict

// judge tries a ROM that has not passed yet. A refusal is not kept, as a BIOS may be added.
func judge(c *core, path string, rom []byte) verdict {
	key := trialKey{c.path, filepath.Base(path), os.Getenv(systemVariable), sha256.Sum256(rom)}
	once, _ := verdicts.LoadOrStore(key, sync.OnceValue(func() verdict { return holdTrial(c.name, key.name, rom) }))
	found := once.(func() verdict)()
	if found.Refusal != "" {
		verdicts.Delete(key)
	}
	return found
}

func holdTrial(coreName, romName string, rom []byte) verdict {
	// The trial may die, so its files are removed from here.
	folder, err := os.MkdirTemp("", "libretro")
	if err != nil {
		return verdict{Refusal: err.Error()}
	}
	defer os.RemoveAll(folder)
	self, _ := os.Executable() // without it, the run fails below
	ctx, cancel := context.WithTimeout(context.Background(), trialTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, self, coreName, romName)
	cmd.Env, cmd.Stdin = append(os.Environ(), trialVariable+"="+filepath.Join(folder, "verdict"), "TMPDIR="+folder), bytes.NewReader(rom)
	said, err := cmd.CombinedOutput()

	found := verdict{Refusal: "the core " + coreName + " cannot be tried: it %s"}
	written, _ := os.ReadFile(filepath.Join(folder, "verdict"))
	if _ = json.Unmarshal(written, &found); found.Survived {
		return found
	}
	fate := fmt.Sprintf("crashed (%s)", cmp.Or(lastWords(string(said)), fmt.Sprint(err)))
	if ctx.Err() != nil {
		fate = fmt.Sprint("took over ", trialTime)
	}
	return verdict{Refusal: strings.Replace(found.Refusal, "%s", fate, 1), NoSnapshots: strings.Replace(found.NoSnapshots, "%s", fate, 1)}
}

var goCrash = regexp.MustCompile(`(?m)^(SIG[A-Z]+|fatal error|panic): .*`)

// lastWords are the few lines up to the first of Go's report of a crash.
func lastWords(output string) string {
	if at := goCrash.FindStringIndex(output); at != nil {
		output = output[:at[1]]
	}
	lines := strings.FieldsFunc(output, func(char rune) bool { return char == '\n' || char == '\r' })
	return fmt.Sprintf("%.400s", strings.Join(lines[max(0, len(lines)-4):], "; "))
}

// serveTrial returns at once, unless this process is a trial.
func serveTrial() {
	file := os.Getenv(trialVariable)
	if file == "" {
		return
	}
	rom, _ := io.ReadAll(os.Stdin) // a part of it is refused like any torn ROM
	t := trial{core: os.Args[1], name: os.Args[2], rom: rom, file: file}
	found := t.run()
	found.Survived = true
	t.write(found)
	os.Exit(0)
}

type trial struct {
	core, name, file string
	rom              []byte
}

func (t trial) write(v verdict) {
	text, _ := json.Marshal(v)
	_ = os.WriteFile(t.file, text, 0o600) // without it, the ROM is refused
}

func (t trial) run() verdict {
	t.write(verdict{Refusal: "the core " + t.core + " %s on " + t.name + "; give it any BIOS that it needs in " + systemVariable + ", or use another core"})
	var games [3]*game
	for i := range games {
		c, err := openCoreFor(t.name, t.core)
		if err == nil {
			games[i], err = start(c, lockstep.Launch{Path: t.name, Date: time.Unix(1e9, 0)}, t.rom, &lockstep.Output{}, os.Stderr)
		}
		if err != nil {
			return verdict{Refusal: err.Error()}
		}
	}
	plain, saved, restored := games[0], savingGame{games[1]}, savingGame{games[2]}
	first, second := plain.playAtRandom(1), plain.playAtRandom(2)
	plain.Close()
	if saved.playAtRandom(1) != first {
		return verdict{Refusal: fmt.Sprintf("the core %s plays %s differently each time, so it cannot be rewound or replayed; use another core", t.core, t.name)}
	}

	t.write(verdict{NoSnapshots: "it %s on a saved state"})
	if saved.stateSize() == 0 {
		return verdict{NoSnapshots: "it cannot save its state"}
	}
	restored.Restore(saved.Save(nil))
	if saved.playAtRandom(2) != second || restored.playAtRandom(2) != second {
		return verdict{NoSnapshots: "its saved states are not exact"}
	}
	return verdict{}
}

// playAtRandom returns a checksum of the picture and main RAM in each frame.
func (g *game) playAtRandom(seed uint64) uint32 {
	random, sum := rand.New(rand.NewPCG(seed, 0)), crc32.NewIEEE()
	for range trialFrames {
		g.Step(lockstep.Input{Buttons: [2]uint32{random.Uint32() & random.Uint32()}})
		_, _ = sum.Write(g.frontend.frame.pixels)
		_, _ = sum.Write(g.mainRAM())
	}
	return sum.Sum32()
}
