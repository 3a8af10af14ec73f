package run

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

// journalVersion grows when an older Playhead would misread a journal.
const journalVersion = 1

// entry is one line of the journal: the copy of a run that the host keeps, and stores. So an entry that
// was once written must always be read. The first has the Launch, and each has one field.
type entry struct {
	// Version is beside each Launch.
	Version int `json:"version,omitempty"`
	// Launch comes again once the first boot has filled in its options.
	Launch  *game.Launch   `json:"launch,omitempty"`
	File    *game.File     `json:"file,omitempty"`
	Span    *timeline.Span `json:"span,omitempty"`
	Place   *place         `json:"place,omitempty"`
	Digests *digestsEntry  `json:"digests,omitempty"`
	Mark    *timeline.Mark `json:"mark,omitempty"`
}

// place is where the run was moved to. A span that follows is played from there.
type place struct {
	Branch int `json:"branch"`
	At     int `json:"at"`
	// Pause is where in its frame the run is paused.
	Pause json.RawMessage `json:"pause,omitempty"`
}

// digestsEntry adds to those of a branch.
type digestsEntry struct {
	Branch int `json:"branch"`
	// Packed has, for each, the distance from the place of the one before as a varint, and four bytes of sum.
	Packed []byte `json:"packed"`
}

// Journal knows how much of a run the host has.
type Journal struct {
	of           *Run
	hasBooted    bool
	files, marks int
	// ends holds, for each branch, the place up to which it is written, and digests how many of its
	// digests are. A call adds to one branch at most, so the spans are written in the order of their play.
	ends, digests []int
	now           place
}

// CatchUp returns the entries that the host lacks, and whether they start the journal anew.
func (j *Journal) CatchUp(r *Run) (entries [][]byte, isNew bool) {
	add := func(e entry) {
		text, _ := json.Marshal(e) // the launch's options came from JSON, and the rest is plain data
		entries = append(entries, text)
	}
	moveTo := func(to place) {
		if j.now.Branch != to.Branch || j.now.At != to.At || string(j.now.Pause) != string(to.Pause) {
			j.now = to
			add(entry{Place: &to})
		}
	}
	if isNew = j.of != r; isNew {
		*j = Journal{of: r, ends: []int{0}, digests: []int{0}}
	}
	if hasBooted := r.can != nil; isNew || hasBooted != j.hasBooted {
		j.hasBooted = hasBooted
		add(entry{Version: journalVersion, Launch: &r.Launch})
	}
	for _, f := range r.Files.Since(j.files) {
		j.files++
		add(entry{File: f})
	}
	for _, b := range r.Branches {
		from := place{Branch: b.ID}
		if b.ID == len(j.ends) {
			from.Branch, j.ends, j.digests = b.Parent.ID, append(j.ends, b.Fork.At), append(j.digests, 0)
		}
		if from.At = j.ends[b.ID]; from.At < b.End.At {
			moveTo(from)
			for s := range b.Between(from.At, b.End.At) {
				add(entry{Span: &s})
			}
			j.ends[b.ID], j.now = b.End.At, place{Branch: b.ID, At: b.End.At}
		}
		if packed := j.packDigests(r, b); packed != nil {
			add(entry{Digests: &digestsEntry{b.ID, packed}})
		}
	}
	for ; j.marks < len(r.Marks); j.marks++ {
		add(entry{Mark: &r.Marks[j.marks]})
	}
	moveTo(place{r.Branch.ID, r.Now.At, r.Pause})
	return entries, isNew
}

func (j *Journal) packDigests(r *Run, b *timeline.Branch) (packed []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	own, before := r.digests[b], uint32(0)
	for _, d := range own[j.digests[b.ID]:] {
		packed, before = binary.LittleEndian.AppendUint32(binary.AppendUvarint(packed, uint64(d.at-before)), d.sum), d.at
	}
	j.digests[b.ID] = len(own)
	return packed
}

// Restore builds a run from its journal, passing over the entries that are not a run's. The run has no
// runner yet. options points to an empty struct of the engine's, or is nil.
func (p *Pool) Restore(engine *game.Engine, options any, entries [][]byte) (*Run, error) {
	launch := game.Launch{Options: options}
	first := entry{Launch: &launch}
	isRead := len(entries) > 0 && json.Unmarshal(entries[0], &first) == nil
	if first.Version > journalVersion {
		return nil, fmt.Errorf("its timeline has version %d, from a newer Playhead, and this one reads up to %d", first.Version, journalVersion)
	} else if !isRead || launch.Path == "" {
		return nil, errors.New("it had not begun to boot")
	}
	r := p.New(engine, launch, engine.NewFiles(launch.Path), timeline.New())
	for i, text := range entries[1:] {
		next := entry{Launch: &r.Launch}
		err := json.Unmarshal(text, &next)
		if err == nil {
			err = r.apply(next)
		}
		if err != nil {
			r.Close()
			return nil, fmt.Errorf("entry %d of its timeline cannot be read: %w", i+2, err)
		}
	}
	return r, nil
}

func (r *Run) apply(e entry) error {
	isBranch := func(id int) bool { return id >= 0 && id < len(r.Branches) }
	switch {
	case e.File != nil:
		r.Files.Add(e.File)
	case e.Span != nil:
		if e.Span.Frames < 0 || e.Span.Frames == 0 && e.Span.Edit == "" {
			return errors.New("it has neither frames nor an edit")
		}
		r.Record(*e.Span)
		r.Pause = nil
	case e.Place != nil:
		if !isBranch(e.Place.Branch) || e.Place.At < 0 || e.Place.At > r.Branches[e.Place.Branch].End.At {
			return errors.New("it is a place that was never played")
		}
		r.MoveTo(r.Branches[e.Place.Branch], e.Place.At)
		r.Pause = e.Place.Pause
	case e.Mark != nil:
		if m := e.Mark; !isBranch(m.Branch) || m.From < 0 || m.From > m.To || m.To > r.Branches[m.Branch].End.At {
			return errors.New("it marks what was never played")
		}
		r.Marks = append(r.Marks, *e.Mark)
	case e.Digests != nil:
		if !isBranch(e.Digests.Branch) {
			return errors.New("it is for a branch that was never played")
		}
		b, at := r.Branches[e.Digests.Branch], uint32(0)
		for packed := e.Digests.Packed; len(packed) > 0; {
			distance, size := binary.Uvarint(packed)
			if size <= 0 || len(packed) < size+4 {
				return errors.New("it is cut off")
			}
			at += uint32(distance)
			r.digests[b], packed = append(r.digests[b], digest{at, binary.LittleEndian.Uint32(packed[size:])}), packed[size+4:]
		}
	}
	return nil
}
