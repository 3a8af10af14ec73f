package gdscript

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Snippet is a user's code, and the names that it may use bare.
type Snippet struct {
	Code string `json:"code"`
	// IsEdit allows statements, and lets the code use up the game's random numbers.
	IsEdit bool `json:"edit"`
	// Locals are those of a paused function, Own the members of its object, and Scene those of the current scene.
	Locals []string `json:"locals"`
	Own    []string `json:"own"`
	Scene  []string `json:"scene"`
}

// Translation is a snippet as scripts with the method run(__scene, __self, __locals).
type Translation struct {
	// Scripts are tried in turn, until one compiles.
	Scripts []string `json:"scripts"`
	// MayChange is false for code that plainly only reads.
	MayChange bool `json:"may_change"`
	// Refusal is set in place of the rest for an expression that plainly changes the game.
	Refusal string `json:"refusal,omitempty"`
}

// spareChance are the global functions that would use up the game's random numbers.
var spareChance = setOf("randi randf randi_range randf_range randfn")

// reader matches the names of methods that only read.
var reader = regexp.MustCompile(`^(?:(?:get|is|has|can|to|as|find|distance|direction|angle|length|begins|ends)(?:_.*)?|` +
	`size|keys|values|map|filter|reduce|any|all|min|max|count|contains|front|back|slice|dot|cross|abs|sign|round|floor|normalized|rotated|lerp)$`)

// writer matches those of Godot's that change what no checksum of the game covers.
var writer = regexp.MustCompile(`^(?:(?:set|add|remove_child|remove_from|queue|emit|play|stop|start|pause|seek|apply|grab|connect|disconnect|create|change_scene|` +
	`reload|call_deferred|call_group|action_press|action_release)(?:_.*)?|free|quit|seed|randomize|shuffle|instantiate)$`)

// Translate makes scripts of a snippet.
func (p *Project) Translate(snippet Snippet) Translation {
	s := scan(strings.TrimSpace(dedent(snippet.Code)))
	declared, mayChange := s.declared(), false
	for i, t := range slices.Backward(s.tokens) {
		isMember, isCalled := s.at(i-1).text == ".", s.at(i+1).text == "("
		holder := ""
		if t.isName() && !isMember && !declared[t.text] && !s.isKey(i) {
			holder = snippet.holderOf(t.text)
		}
		isMethod := isCalled && t.isName() && (isMember || holder != "")
		mayChange = mayChange || assignments[t.text] || isMethod && (p.functions[t.text] || !reader.MatchString(t.text))
		switch {
		case !snippet.IsEdit && (t.text == "await" || isCalled && writer.MatchString(t.text) && !p.functions[t.text]):
			return Translation{Refusal: t.text + " changes the game, and an expression must not; run it with eval"}
		case t.kind == nodePath:
			path := strings.NewReplacer(`"`, "", "'", "", "$", "").Replace(t.text)
			s.replace(i, "PlayheadScope.node(__self, __scene, "+strconv.Quote(path)+")")
		case t.text == "self":
			s.replace(i, "__self")
		case holder != "":
			s.replace(i, holder+"."+t.text)
		case !snippet.IsEdit && !isMember && spareChance[t.text]:
			s.replace(i, "PlayheadChance.spare."+t.text)
		case !snippet.IsEdit && isMember && isCalled && t.text == "pick_random":
			s.passReceiver(i, "PlayheadChance.pick_spare")
		}
	}
	code := p.Tame(s.String())
	if snippet.IsEdit {
		return Translation{Scripts: []string{wrap("return await (" + code + "\n)"), wrap(code)}}
	}
	return Translation{Scripts: []string{wrap("return (" + code + "\n)")}, MayChange: mayChange}
}

func (s *Snippet) holderOf(name string) string {
	switch {
	case slices.Contains(s.Locals, name):
		return "__locals"
	case slices.Contains(s.Own, name):
		return "__self"
	case slices.Contains(s.Scene, name):
		return "__scene"
	}
	return ""
}

// declared returns the names of the code's own variables and parameters.
func (s *source) declared() map[string]bool {
	names := map[string]bool{}
	for i, t := range s.tokens {
		switch t.text {
		case "var", "const", "for":
			names[s.at(i+1).text] = true
		case "func":
			open := i + 1
			if s.at(open).text != "(" {
				open++
			}
			for j, end := open, s.partner(open, 1); j < end; j++ {
				if j == open || s.at(j).text == "," {
					names[s.at(j+1).text] = true
				}
			}
		}
	}
	return names
}

// isKey reports whether a name is a key of a dictionary, as in {x = 1}.
func (s *source) isKey(i int) bool {
	return s.at(i+1).text == "=" && (s.at(i-1).text == "{" || s.at(i-1).text == ",")
}

// dedent removes the first line's indentation from all.
func dedent(code string) string {
	code = strings.TrimLeft(code, "\r\n")
	margin := code[:len(code)-len(strings.TrimLeft(code, " \t"))]
	return strings.ReplaceAll(code, "\n"+margin, "\n")
}

// wrap indents with what the code itself does, as Godot refuses a mixture.
func wrap(body string) string {
	s, indent := scan(body), "\t"
	for _, t := range s.tokens {
		if t.indent > 0 {
			indent = body[t.start-1 : t.start]
		}
	}
	for i, t := range s.tokens {
		if t.startsLine() {
			s.before(i, indent)
		}
	}
	return Unwarned + "extends RefCounted\nfunc run(__scene, __self, __locals):\n" + s.String() + "\n"
}

// Unwarned starts a script that must compile in a project that treats warnings as errors.
const Unwarned = `@warning_ignore_start("untyped_declaration", "inferred_declaration", "inference_on_variant", "unsafe_property_access", ` +
	`"unsafe_method_access", "unsafe_cast", "unsafe_call_argument", "unsafe_void_return", "return_value_discarded", "unused_parameter", ` +
	`"unused_variable", "shadowed_variable", "shadowed_variable_base_class", "shadowed_global_identifier", "standalone_expression", ` +
	`"redundant_await", "integer_division", "narrowing_conversion", "incompatible_ternary", "int_as_enum_without_cast", "confusable_local_declaration")` + "\n"
