package demo

import (
	"fmt"
	"strings"
)

const (
	avatarName   = "avatar"
	islandRadius = 11
	maxItems     = 100
)

type item struct {
	name   string
	mesh   mesh
	place  placement
	hidden bool
}

// world implements [inapp.Scene].
type world struct{ items []item }

// species is a kind of item that the island has several of.
type species struct {
	prefix string
	mesh   func() mesh
}

var (
	pine   = species{"tree_pine_", pineMesh}
	cherry = species{"tree_cherry_", cherryMesh}
	rock   = species{"rock_", rockMesh}
)

func newWorld() world {
	w := world{items: []item{
		{name: avatarName, mesh: avatarMesh()},
		{name: "island", mesh: islandMesh(), place: placement{size: 1}},
		{name: "path", mesh: pathMesh(), place: placement{size: 1}},
		{name: "flowers", mesh: flowersMesh(), place: placement{size: 1}},
		{name: "gate", mesh: gateMesh(), place: placement{vec{0, 0, -2.2}, 0, 1}},
		{name: "house", mesh: houseMesh(), place: placement{vec{0, 0, -6.8}, 0, 1}},
		{name: "lighthouse", mesh: lighthouseMesh(), place: placement{vec{6, 0, -4.2}, 0, 1}},
	}}
	for _, at := range [][3]float64{{-4.4, -7, 1.2}, {-6.8, -4.8, 1}, {-8, -1.4, 0.8}, {3.8, -8, 1.05}, {-8, 4.4, 0.8}} {
		w.plant(pine, at[0], at[1], at[2])
	}
	for _, at := range [][3]float64{{-4.4, -1.2, 1.05}, {6.2, 1.6, 0.85}, {-6.2, 3, 0.8}} {
		w.plant(cherry, at[0], at[1], at[2])
	}
	for _, at := range [][3]float64{{4.2, 5.2, 1}, {3.2, 6, 0.5}, {-2.6, 5.4, 0.7}, {3, -3.6, 0.6}} {
		w.plant(rock, at[0], at[1], at[2])
	}
	return w
}

// plant adds an item, and returns its name.
func (w *world) plant(kind species, x, z, size float64) string {
	number := 1
	for _, other := range w.items {
		if strings.HasPrefix(other.name, kind.prefix) {
			number++
		}
	}
	name := fmt.Sprint(kind.prefix, number)
	w.items = append(w.items, item{name: name, mesh: kind.mesh(), place: placement{vec{x, 0, z}, float64(37 * number), size}})
	return name
}

func (w *world) ItemNames() []string {
	names := make([]string, len(w.items))
	for i, item := range w.items {
		names[i] = item.name
	}
	return names
}

func (w *world) SetItemVisible(name string, visible bool) {
	for i := range w.items {
		if w.items[i].name == name {
			w.items[i].hidden = !visible
		}
	}
}

const (
	bark  = 0x8a5f42
	slate = 0x3d4460
	red   = 0xe8503f
	cream = 0xfbf3e0
)

func islandMesh() (m mesh) {
	m.lathe(vec{}, 18, 0x62d2dc, ring{-0.75, islandRadius + 3.2})
	m.lathe(vec{}, 18, 0xf5e2ae, ring{-0.75, islandRadius + 1.6}, ring{-0.3, islandRadius + 0.3})
	m.lathe(vec{}, 18, 0x8fce6b, ring{-0.3, islandRadius - 0.6}, ring{0, islandRadius - 0.8})
	for i, at := range []vec{{-4.4, 0, -1}, {-5.6, 0, 4}, {5.4, 0, 1.4}, {3, 0, 6}, {-2.6, 0, 6.6}, {-5, 0, -5.6}} {
		m.lathe(at, 6+i%3, 0x83c563, ring{0.01 + 0.002*float64(i), 2.2 - 0.3*float64(i%3)})
	}
	return m
}

// flowersMesh scatters by the golden angle, and keeps off the path.
func flowersMesh() (m mesh) {
	for i := range 44 {
		at := looking(137.5*float64(i), 0).forward.times(3 + 0.15*float64(i))
		if at.z > -3 && (at.x < -1 || at.x > 1) {
			m.lathe(at, 4, []uint32{cream, 0xffd84d, 0xff8fa8}[i%3], ring{0, 0.02}, ring{0.18, 0.13})
		}
	}
	return m
}

func pathMesh() (m mesh) {
	for step := range 11 {
		m.lathe(vec{0.14 - 0.28*float64(step%2), 0, 8.2 - 1.2*float64(step)}, 7, 0xe9e0c9, ring{0, 0.54}, ring{0.05, 0.5})
	}
	return m
}

func gateMesh() (m mesh) {
	for _, x := range []float64{-1.35, 1.35} {
		m.lathe(vec{x, 0, 0}, 8, slate, ring{0, 0.25}, ring{0.35, 0.23})
		m.lathe(vec{x, 0, 0}, 8, red, ring{0.35, 0.19}, ring{3, 0.16})
	}
	m.box(vec{0, 2.3, 0}, vec{3.6, 0.2, 0.18}, red)
	m.box(vec{0, 2.95, 0}, vec{4, 0.22, 0.36}, red)
	m.box(vec{0, 3.17, 0}, vec{4.4, 0.14, 0.5}, slate)
	return m
}

func houseMesh() (m mesh) {
	m.box(vec{}, vec{4.2, 0.25, 3.4}, 0xb9b4ac)
	m.box(vec{0, 0.25, 0}, vec{3.6, 1.8, 2.8}, cream)
	m.box(vec{0, 0.25, 1.4}, vec{0.8, 1.35, 0.1}, bark)
	m.box(vec{-1.15, 0.95, 1.4}, vec{0.6, 0.6, 0.1}, 0x5d8fc4)
	m.box(vec{1.15, 0.95, 1.4}, vec{0.6, 0.6, 0.1}, 0x5d8fc4)
	m.stretched(vec{0, 2.05, 0}, vec{1.2, 1, 1}, 4, 0xdd7a4e, ring{0, 2.9}, ring{0.12, 2.9}, ring{1.4, 0.7})
	return m
}

func lighthouseMesh() (m mesh) {
	for band := range 4 {
		y, radius := 1.1*float64(band), 1-0.1*float64(band)
		m.lathe(vec{}, 10, []uint32{cream, red}[band%2], ring{y, radius}, ring{y + 1.1, radius - 0.1})
	}
	m.lathe(vec{}, 10, slate, ring{4.4, 0.9}, ring{4.55, 0.9})
	m.lathe(vec{}, 10, 0xffe07a, ring{4.55, 0.45}, ring{5.2, 0.45})
	m.lathe(vec{}, 10, slate, ring{5.2, 0.7}, ring{5.8, 0})
	return m
}

func pineMesh() (m mesh) {
	m.lathe(vec{}, 6, bark, ring{0, 0.22}, ring{0.9, 0.18})
	m.lathe(vec{}, 7, 0x2f8f5b, ring{0.8, 1.3}, ring{2.4, 0.3})
	m.lathe(vec{}, 7, 0x39a066, ring{1.8, 1}, ring{3.1, 0.2})
	m.lathe(vec{}, 7, 0x46b072, ring{2.7, 0.7}, ring{3.9, 0})
	return m
}

func cherryMesh() (m mesh) {
	m.lathe(vec{}, 6, bark, ring{0, 0.24}, ring{1.5, 0.15})
	m.lathe(vec{0, 1.3, 0}, 7, 0xffb0c8, ring{0, 0.6}, ring{0.5, 1.2}, ring{1.2, 1.1}, ring{1.7, 0.45})
	for _, at := range []vec{{0.95, 1.4, 0.3}, {-0.8, 1.6, 0.55}, {-0.1, 1.5, -1}} {
		m.lathe(at, 6, 0xffc9d9, ring{0, 0.3}, ring{0.3, 0.7}, ring{0.8, 0.6}, ring{1.05, 0.25})
	}
	return m
}

func rockMesh() (m mesh) {
	m.stretched(vec{}, vec{1.2, 1, 0.9}, 5, 0xaeb3bd, ring{0, 0.65}, ring{0.4, 0.72}, ring{0.8, 0.35})
	return m
}

// avatarMesh faces north.
func avatarMesh() (m mesh) {
	for _, side := range []float64{-1, 1} {
		m.box(vec{0.15 * side, 0, 0}, vec{0.22, 0.5, 0.26}, slate)
		m.box(vec{0.42 * side, 0.55, 0}, vec{0.16, 0.55, 0.2}, 0x3f7fe8)
		m.box(vec{0.11 * side, 1.35, -0.25}, vec{0.07, 0.1, 0.04}, slate)
	}
	m.box(vec{0, 0.5, 0}, vec{0.64, 0.65, 0.4}, 0x3f7fe8)
	m.box(vec{0, 0.6, 0.3}, vec{0.46, 0.46, 0.22}, 0xffb43c)
	m.box(vec{0, 1.15, 0}, vec{0.48, 0.44, 0.48}, 0xf6cfa8)
	m.lathe(vec{0, 1.56, 0}, 10, 0xf3d98a, ring{0, 0.6}, ring{0.34, 0})
	return m
}
