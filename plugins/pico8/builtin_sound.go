package pico8

import (
	"github.com/playhead-dev/playhead/plugins/pico8/console/sound"
	"github.com/playhead-dev/playhead/sdk/lockstep"
)

var _ lockstep.Speaker = (*builtin)(nil)

func (g *builtin) TakeSound() lockstep.Sound {
	return lockstep.Sound{Rate: sound.SampleRate, Samples: g.TakeSamples()}
}
