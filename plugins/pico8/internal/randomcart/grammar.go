package main

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// grammar is a cart's code as rules. In a rule, <name> stands for one choice of that rule, and
// <1:9> for a whole number in that range.
type grammar struct {
	// The code is the prologue, then cases until they fill size bytes, then the epilogue.
	prologue, epilogue string
	size               int
	// rules has the choices of each name. The first must lead to an end, as it is taken past maxDepth.
	rules map[string][]string
}

// maxDepth is the nesting past which no rule grows.
const maxDepth = 7

var placeholder = regexp.MustCompile(`<([a-z]+|-?\d+:\d+)>`)

func (g grammar) code(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var code strings.Builder
	code.WriteString(g.prologue)
	for code.Len() < g.size {
		if next := g.expand(random, "<case>\n", 0); len(next) < g.size/10 {
			code.WriteString(next)
		}
	}
	return code.String() + g.epilogue
}

func (g grammar) expand(random *rand.Rand, text string, depth int) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		name := strings.Trim(match, "<>")
		if first, last, isRange := strings.Cut(name, ":"); isRange {
			low, _ := strconv.Atoi(first) // the pattern has checked both
			high, _ := strconv.Atoi(last)
			return strconv.Itoa(low + random.IntN(high-low+1))
		}
		choices := g.rules[name]
		choice := choices[random.IntN(len(choices))]
		// The deeper a rule lies, the likelier it is to end, unless it is a list of plain words.
		if random.IntN(maxDepth) < depth-1 && strings.Contains(choice, "<") {
			choice = choices[0]
		}
		return g.expand(random, choice, depth+1)
	})
}

// words splits a list of choices that hold no spaces.
func words(list string) []string { return strings.Fields(list) }
