package godot

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/playhead-dev/playhead/plugins/godot/gdscript"
	"github.com/playhead-dev/playhead/sdk/bridge"
	"github.com/playhead-dev/playhead/sdk/game"
)

// runner answers from the project's source what needs no running game.
type runner struct {
	*bridge.Runner
	project *project
}

func (r *runner) Abilities() game.Abilities {
	can := r.Runner.Abilities()
	checkInGame := can.CheckBreakpoint
	can.CheckBreakpoint = func(ctx context.Context, point game.Breakpoint) (_ game.Breakpoint, err error) {
		if point.At != "" {
			if point.At, err = r.project.placeOf(point.At); err != nil {
				return point, err
			}
		}
		return checkInGame(ctx, point)
	}
	can.Lines = func(context.Context) ([]game.Line, error) { return r.project.lines(), nil }
	can.Hazards = func(context.Context) ([]string, error) { return r.project.hazards, nil }
	return can
}

// lines returns every line that can run.
func (p *project) lines() (lines []game.Line) {
	_, index := p.inspected()
	texts := map[string][]string{}
	for _, f := range p.files {
		if slices.ContainsFunc(index.Functions, func(each gdscript.Function) bool { return each.File == f.name }) {
			texts[f.name] = strings.Split(string(f.data), "\n")
		}
	}
	for _, site := range index.Sites {
		lines = append(lines, game.Line{File: site.File, Line: site.Line, Source: strings.TrimSpace(texts[site.File][site.Line-1])})
	}
	slices.SortFunc(lines, game.CompareLines)
	return slices.Compact(lines)
}

// placeOf returns the first line that runs at or after "file:line", or in "function" or "file:function". A
// file may be named by the end of its path.
func (p *project) placeOf(at string) (string, error) {
	_, index := p.inspected()
	fileName, within, hasFile := strings.Cut(strings.TrimPrefix(at, "res://"), ":")
	if !hasFile {
		fileName, within = "", fileName
	}
	line, err := strconv.Atoi(within)
	var places []string
	for _, site := range index.Sites {
		isInFile := !hasFile || site.File == fileName || !p.has(fileName) && strings.HasSuffix(site.File, "/"+fileName)
		isThere := err == nil && hasFile && site.Line >= line || index.Functions[site.Function].Name == within
		if isInFile && isThere && (len(places) == 0 || !strings.HasPrefix(places[len(places)-1], site.File+":")) {
			places = append(places, fmt.Sprint(site.File, ":", site.Line))
		}
	}
	switch {
	case len(places) == 0:
		return "", game.Refuse("no line of GDScript runs at %.80q; give a file and a line, as player.gd:12, or a function, as player.gd:_process", at)
	case len(places) > 1:
		return "", game.Refuse("%.80q is in several scripts; give one of: %s", at, strings.Join(places[:min(len(places), 12)], ", "))
	}
	return places[0], nil
}
