package bridge

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk/child"
	"github.com/playhead-dev/playhead/sdk/game"
)

// Runner is a [game.Runner] whose game is in another process. A plugin may embed one, to add to its
// abilities.
type Runner struct {
	program  *Program
	folder   *child.Folder
	link     *link
	files    *game.Files
	output   *game.Output
	source   *source
	patience time.Duration

	can       map[string]bool
	abilities game.Abilities
	status    game.Status
	details   any
	// frameTime is about how long the last frames each took.
	frameTime time.Duration
	// flight is nil unless the script is running a pilot.
	flight *flight
	// data is the bytes that followed the last answer.
	data    []byte
	picture picture
}

// Abilities implements [game.Runner].
func (r *Runner) Abilities() game.Abilities { return r.abilities }

// Close implements [game.Runner].
func (r *Runner) Close() {
	if r.link != nil {
		r.link.close()
	}
	if r.program.Closed != nil {
		r.program.Closed()
	}
	r.folder.Remove()
}

// Call sends a message, and decodes the answer. args encodes as an object, and either may be nil. The
// error is a [*game.Refusal] if the script refused, and answer is then filled in too. After any other, the
// runner is broken.
func (r *Runner) Call(ctx context.Context, do string, args, answer any) error {
	return r.exchange(ctx, do, args, nil, answer)
}

// exchange is Call for a message that bytes follow.
func (r *Runner) exchange(ctx context.Context, do string, args any, data []byte, answer any) error {
	if r.link.stopTime = questionStopTime; do == "run" || do == "edit" {
		r.link.stopTime = stopTime
	}
	line, err := messageLine(do, args)
	if err == nil {
		err = r.link.send(ctx, r.patienceFor(do), line, data)
	}
	var head envelope
	if err == nil {
		line, head, err = r.await(ctx)
	}
	if err == nil && answer != nil {
		err = decode(line, answer)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%s failed at %q: %w", r.program.Name, do, err)
	case head.Broken != "":
		return errors.New(head.Broken)
	case head.Refuse != "":
		return &game.Refusal{Err: problem(head.Refuse, head.IsMalformed)}
	}
	return nil
}

// patienceFor gives a picture as long as a boot, as it may have shaders to compile.
func (r *Runner) patienceFor(do string) time.Duration {
	if do == "picture" {
		return max(r.patience, r.program.BootTime)
	}
	return r.patience
}

func messageLine(do string, args any) ([]byte, error) {
	line := fmt.Appendf(nil, `{"do":%q`, do)
	members, err := json.Marshal(args)
	if len(members) <= len("{}") || members[0] != '{' {
		return append(line, '}'), err
	}
	return append(append(line, ','), members[1:]...), nil
}

// await returns the answer, and deals with all that the script tells before it.
func (r *Runner) await(ctx context.Context) (line []byte, head envelope, err error) {
	for {
		head = envelope{}
		if line, err = r.link.receive(); err == nil {
			err = decode(line, &head)
		}
		if err == nil {
			err = r.receiveData(head.Bytes)
		}
		if err != nil {
			return nil, head, err
		}
		if r.say(&head); head.Tell == "" {
			return line, head, nil
		}
		if err := r.hear(ctx, head.Tell, line); err != nil {
			return nil, head, err
		}
	}
}

func (r *Runner) receiveData(size int) error {
	if size < 0 || size > longestLine {
		return fmt.Errorf(`it announced %d "bytes", and the most is %d MB`, size, longestLine>>20)
	}
	r.data = slices.Grow(r.data[:0], size)[:size]
	if count, err := io.ReadFull(r.link.reader, r.data); err != nil {
		return fmt.Errorf(`only %d of the %d "bytes" that it announced came: %w`, count, size, err)
	}
	return nil
}

func decode(line []byte, into any) error {
	err := json.Unmarshal(line, into)
	wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case isWrongType && wrong.Field != "":
		field := strings.NewReplacer("outcome.", "", "Line.", "", "Error.", "", "Write.", "").Replace(wrong.Field)
		return fmt.Errorf("%q in its answer cannot be a JSON %s; see docs/bridge.md", field, wrong.Value)
	case err != nil || line[0] == 'n':
		return fmt.Errorf("it sent %.80q, which is not a JSON object on one line; send nothing else on the socket, and no NaN or Infinity", strings.TrimSpace(string(line)))
	}
	return nil
}

// say passes on what the game has printed, and what the script lists.
func (r *Runner) say(head *envelope) {
	if printed := r.link.printed.take(); !r.program.IgnoresOutput {
		for line := range strings.Lines(printed) {
			r.output.Log(strings.TrimRight(line, "\r\n"))
		}
	}
	for _, line := range head.Log {
		r.output.Log(line)
	}
	for _, list := range slices.Sorted(maps.Keys(head.Lists)) {
		for _, line := range head.Lists[list] {
			r.output.NoteOnce(list, line)
		}
	}
}

// hear deals with a line that is not the answer.
func (r *Runner) hear(ctx context.Context, tell string, line []byte) (err error) {
	var reply any
	var data []byte
	switch tell {
	case "alive":
	case "pilot":
		reply, err = r.steer(line)
	case "keep", "recall":
		reply, data, err = r.remember(tell, line)
	default:
		if r.program.Hear == nil {
			return fmt.Errorf(`it sent "tell":%.40q, and there are only alive, pilot, keep and recall`, tell)
		}
		reply, err = r.program.Hear(tell, line)
	}
	if err != nil || reply == nil {
		return err
	}
	text, err := json.Marshal(reply)
	return cmp.Or(err, r.link.send(ctx, r.patience, text, data))
}

// remember keeps what the game got from outside itself, or gives it back.
func (r *Runner) remember(tell string, line []byte) (reply any, data []byte, err error) {
	var told struct {
		Key string `json:"key"`
	}
	if err := decode(line, &told); err != nil {
		return nil, nil, err
	}
	key := fmt.Sprintf("%x", sha256.Sum256([]byte(told.Key))) // it may be a whole request
	if tell == "keep" {
		_, err := r.files.Remember(key, func() ([]byte, error) { return slices.Clone(r.data), nil })
		return nil, nil, err
	}
	data, missing := r.files.Remember(key, nil)
	return map[string]any{"found": missing == nil, "bytes": len(data)}, data, nil
}
