package console

import (
	"maps"
	"slices"
	"testing"
)

// BenchmarkGames plays each recorded game from its boot, and makes every frame's picture.
func BenchmarkGames(b *testing.B) {
	recordings, cartOf := games(b)
	for _, name := range slices.Sorted(maps.Keys(recordings)) {
		b.Run(name, func(b *testing.B) {
			r := recordings[name]
			c, _ := bootFile(b, cartOf(r), r.Seed, func(config *Config) { config.Output = nil })
			inputs, screen := r.inputs()[:len(r.Screens)], NewScreen()
			var booted Snapshot
			c.Save(&booted)
			for b.Loop() {
				c.Restore(&booted)
				for _, input := range inputs {
					c.Step(input)
					c.Picture(screen)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(inputs)), "ns/frame")
		})
	}
}
