package console

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// MaxTokens is the size of the largest cart that PICO-8 starts. This console only warns.
const MaxTokens = 8192

// Budget is one of PICO-8's limits, and the most that a run has used of it.
type Budget struct {
	Name        string
	Used, Limit float64
	// Refusal is set when PICO-8 would not start the cart.
	Refusal string
}

// peaks is the most that a run has used, over all the carts that it has started.
type peaks struct {
	tokens int
	carts  map[string]*cart.Cart // by path; snapshots share it
	// memory is in bytes. A console's leaves out the running cart.
	memory int
	cpu    fixed.Num
	// overBudget is the warning for the frames over budget that end with the last one, if that was.
	overBudget string
}

func (p *peaks) started(c *cart.Cart, tokens int, output Output) {
	if p.carts[c.Path] != nil {
		return
	}
	p.carts = with(p.carts, c.Path, c)
	p.tokens = max(p.tokens, tokens)
	for _, b := range sizeBudgets(tokens, len(c.Text())) {
		if b.Refusal != "" {
			output.Warn(b.Refusal)
		}
	}
}

// ranFrame takes the share of its time that a frame took. A run of slow frames has one warning.
func (p *peaks) ranFrame(frame int, cpu fixed.Num, output Output) {
	if p.cpu = max(p.cpu, cpu); cpu <= fixed.One {
		p.overBudget = ""
		return
	}
	if p.overBudget == "" {
		p.overBudget = fmt.Sprintf("over the CPU budget from frame %d, which took %.0f%% of it: PICO-8 would drop draws or slow down",
			frame, math.Ceil(100*share(cpu)))
	}
	output.Warn(p.overBudget)
}

func share(n fixed.Num) float64 { return float64(n) / float64(fixed.One) }

func sizeBudgets(tokens, characters int) []Budget {
	size := func(name string, used, limit int) Budget {
		b := Budget{Name: name, Used: float64(used), Limit: float64(limit)}
		if used > limit {
			b.Refusal = fmt.Sprintf("%d %s over the limit of %d: PICO-8 will not start this cart (program too large, %d / %[3]d %[2]s)",
				used-limit, name, limit, used)
		}
		return b
	}
	return []Budget{size("tokens", tokens, MaxTokens), size("characters", characters, cart.MaxCharacters)}
}

// CodeBudgets returns the budgets that do not depend on running some carts.
func CodeBudgets(tokens int, carts ...*cart.Cart) []Budget {
	characters, compressed := 0, 0
	for _, c := range carts {
		characters, compressed = max(characters, len(c.Text())), max(compressed, cart.CompressedSize(c.Text()))
	}
	return append(sizeBudgets(tokens, characters), Budget{Name: "compressed", Used: float64(compressed), Limit: cart.MaxCompressed})
}

// budgets takes the bytes that the running cart has held.
func (p *peaks) budgets(memory int) []Budget {
	return append(CodeBudgets(p.tokens, slices.Collect(maps.Values(p.carts))...),
		Budget{Name: "memory", Used: float64(max(p.memory, memory) >> 10), Limit: lua.NominalMemory >> 10},
		Budget{Name: "cpu", Used: math.Ceil(1000*share(p.cpu)) / 1000, Limit: 1})
}

// Budgets returns the most that the run has used so far. Memory is in KB, and CPU a share of one frame.
func (c *Console) Budgets() []Budget { return c.peaks.budgets(c.vm.PeakMemory()) }
