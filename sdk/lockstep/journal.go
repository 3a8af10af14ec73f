package lockstep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// entry is one line of the journal: the copy of a timeline that the host keeps in case the plugin
// dies. The first has the Launch, and each of the others one more field.
type entry struct {
	Launch *Launch `json:"launch,omitempty"`
	File   *file   `json:"file,omitempty"`
	Span   *span   `json:"span,omitempty"`
	Place  *place  `json:"place,omitempty"`
	// Standing replaces any before it.
	Standing *standing `json:"standing,omitempty"`
}

// place is where the game was moved to.
type place struct {
	Branch int `json:"branch"`
	At     int `json:"at"`
}

// journal knows how much of a run the host has.
type journal struct {
	of *run
	// ends holds, for each branch, the place up to which it is written. A call adds to one branch at
	// most, so the spans are written in the order in which they were played.
	ends []int
	now  place
	// standing is the last that was written.
	standing standing
}

// catchUp returns the entries that the host lacks, and whether they start the journal anew.
func (j *journal) catchUp(r *run) (entries [][]byte, isNew bool) {
	add := func(e entry) {
		text, _ := json.Marshal(e) // the launch's options came from JSON, and the rest is plain data
		entries = append(entries, text)
	}
	moveTo := func(to place) {
		if j.now != to {
			j.now = to
			add(entry{Place: &to})
		}
	}
	if isNew = j.of != r; isNew {
		*j = journal{of: r, ends: []int{0}}
		add(entry{Launch: &r.launch})
	}
	for _, f := range r.files.takeFresh() {
		add(entry{File: f})
	}
	for _, b := range r.branches {
		from := place{Branch: b.id}
		if b.id == len(j.ends) {
			from.Branch, j.ends = b.parent.id, append(j.ends, b.fork.at)
		}
		if from.At = j.ends[b.id]; from.At == b.end.at {
			continue
		}
		moveTo(from)
		for s := range b.between(from.At, b.end.at) {
			add(entry{Span: &s})
		}
		j.ends[b.id], j.now = b.end.at, place{b.id, b.end.at}
	}
	moveTo(place{r.branch.id, r.now.at})
	return entries, isNew
}

// restoreRun builds a run from its journal.
func (e *Engine) restoreRun(ctx context.Context, entries [][]byte, cache *snapshotCache) (*run, error) {
	launch := Launch{Options: e.newOptions()}
	if len(entries) == 0 || json.Unmarshal(entries[0], &entry{Launch: &launch}) != nil {
		return nil, errors.New("it had not finished booting")
	}
	files, played := e.newFiles(launch.Path), newTimeline()
	for _, text := range entries[1:] {
		var next entry
		switch err := json.Unmarshal(text, &next); {
		case err != nil:
			return nil, fmt.Errorf("reading its timeline: %w", err)
		case next.File != nil:
			files.add(next.File)
		case next.Span != nil:
			played.record(*next.Span)
		case next.Place != nil:
			played.branch = played.branches[next.Place.Branch]
			played.now = played.branch.momentAt(next.Place.At)
		}
	}
	r, err := e.startRun(launch, files, played.rewound(), cache)
	if err != nil {
		return nil, err
	}
	r.output.discard()
	if err := r.travel(ctx, played.branch, played.now.at); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

// newOptions returns a pointer to an empty struct of the engine's boot arguments, or nil.
func (e *Engine) newOptions() any {
	if e.Options == nil {
		return nil
	}
	return reflect.New(reflect.Indirect(reflect.ValueOf(e.Options)).Type()).Interface()
}
