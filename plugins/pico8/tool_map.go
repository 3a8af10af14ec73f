package pico8

import (
	"context"
	"encoding/json"
	"errors"
	"image"

	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// screenCells is the width and the height of the screen, in cells.
const screenCells = 16

// mapBytes leaves room for what every result may add.
const mapBytes = tool.MaxText - 500

type mapArgs struct {
	sdk.SessionArg
	X *int `json:"x" min:"0" max:"32767"`
	Y *int `json:"y" min:"0" max:"32767"`
	W *int `json:"w" min:"1" max:"256"`
	H *int `json:"h" min:"1" max:"256"`
}

type mapResult struct {
	X     int           `json:"x"`
	Y     int           `json:"y"`
	W     int           `json:"w"`
	H     int           `json:"h"`
	Rows  [][]int       `json:"rows"`
	Flags map[int][]int `json:"flags"`
}

func mapTool(sessions *lockstep.Backend) *tool.Tool {
	return tool.New(tool.Spec{
		Name:        "map",
		Description: "Read map tiles and their flags. x, y, w, h are in cells; default: the cells last drawn.",
		Doc: "Returns `{x, y, w, h, rows, flags}`: `rows` of tile numbers and, for each tile that appears, the numbers (0 to 7) " +
			"of its flags that are set. The area is cut to the map. Before the cart has drawn the map, the default is its first 16 by 16 cells.",
		ReadOnly: true,
	}, func(ctx context.Context, call *tool.Call, a mapArgs) (*tool.Result, error) {
		return sessions.Inspect(ctx, call, a.SessionID, func(game lockstep.Game) (*tool.Result, error) {
			c, ok := game.(*builtin)
			if !ok {
				return nil, errors.New("this session's engine cannot tell the map" + useBuiltin)
			}
			cells, err := a.cells(c.CellsOnScreen(), &c.RAM)
			if err != nil {
				return nil, err
			}
			// Rows cut from the middle would put the rest at the wrong height.
			result := readMap(&c.RAM, cells)
			if text, _ := json.Marshal(result); len(text) > mapBytes {
				return nil, tool.BadArguments("w by h is %d by %d cells, which take %d bytes of the %d in a result; ask for fewer rows at a time",
					result.W, result.H, len(text), mapBytes)
			}
			return tool.JSON(result)
		})
	})
}

// cells returns the area that was asked for, with what is omitted taken from drawn.
func (a mapArgs) cells(drawn image.Rectangle, ram *gfx.RAM) (image.Rectangle, error) {
	if drawn.Empty() {
		drawn = image.Rect(0, 0, screenCells, screenCells)
	}
	or := func(given *int, omitted int) int {
		if given == nil {
			return omitted
		}
		return *given
	}
	corner := image.Pt(or(a.X, drawn.Min.X), or(a.Y, drawn.Min.Y))
	w, h := ram.MapSize()
	cells := image.Rect(0, 0, or(a.W, drawn.Dx()), or(a.H, drawn.Dy())).Add(corner).Intersect(image.Rect(0, 0, w, h))
	if cells.Empty() {
		return cells, tool.BadArguments("x, y is %d, %d, which is outside the map of %d by %d cells", corner.X, corner.Y, w, h)
	}
	return cells, nil
}

func readMap(ram *gfx.RAM, cells image.Rectangle) mapResult {
	result := mapResult{X: cells.Min.X, Y: cells.Min.Y, W: cells.Dx(), H: cells.Dy(), Flags: map[int][]int{}}
	for y := cells.Min.Y; y < cells.Max.Y; y++ {
		var row []int
		for x := cells.Min.X; x < cells.Max.X; x++ {
			tile := ram.Mget(x, y)
			row, result.Flags[tile] = append(row, tile), setBits(ram.Fget(tile))
		}
		result.Rows = append(result.Rows, row)
	}
	return result
}

func setBits(flags int) []int {
	set := []int{}
	for bit := range 8 {
		if flags>>bit&1 != 0 {
			set = append(set, bit)
		}
	}
	return set
}
