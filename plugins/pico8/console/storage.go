package console

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

const (
	addrCartData = 0x5e00
	cartDataSize = 256
	// maxStored is PICO-8's limit on the carts that one run may write to.
	maxStored = 64
	// maxDataIDs is its limit on the names that one start of a cart gives to cartdata. It ignores longer names.
	maxDataIDs, maxDataIDLength = 4, 64
)

type rom = [cart.ROMSize]byte

// storage is what PICO-8 would write to disk. Snapshots share its maps, so a change replaces them.
type storage struct {
	roms     map[string]*rom // by romKey
	cartData map[string]*[cartDataSize]byte
}

func with[V any](m map[string]V, key string, value V) map[string]V {
	changed := map[string]V{}
	maps.Copy(changed, m)
	changed[key] = value
	return changed
}

// romKey is the same for every name of one cart.
func romKey(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Clean(path), ".png"), ".p8")
}

// romOf returns a cart's data, with whatever cstore has done to it.
func (c *Console) romOf(of *cart.Cart) *rom {
	if stored := c.storage.roms[romKey(of.Path)]; stored != nil {
		return stored
	}
	return &of.ROM
}

func (c *Console) cartDir() string { return filepath.Dir(c.program.Path) }

// transfer is the arguments that reload and cstore share.
type transfer struct {
	to, from, length int
	key              string
	rom              *rom // nil when there is no such cart
}

func (c *Console) transferOf(a lua.Args) transfer {
	t := transfer{length: cart.ROMSize, key: romKey(c.program.Path), rom: c.romOf(c.program.Cart)}
	if a.Count() >= 3 { // without a length, the addresses are ignored too
		t.to, t.from, t.length = a.Int(0), a.Int(1), max(a.Int(2), 0)
	}
	if name, ok := a.String(3); ok && len(name) > 0 {
		a.Charge(startCost)
		t.key = romKey(filepath.Join(c.cartDir(), nameOf(name)))
		if t.rom = c.storage.roms[t.key]; t.rom == nil {
			t.rom, _ = cart.FindROM(c.config.Files, c.cartDir(), nameOf(name)) // any fault is a missing cart
		}
	}
	return t
}

func (c *Console) storageFunctions() functions {
	return functions{"reload": c.reload, "cstore": c.cstore, "cartdata": c.cartdata, "dget": c.dget, "dset": c.dset}
}

// reload gives zeros for what lies beyond the cart's data.
func (c *Console) reload(a lua.Args) lua.Value {
	t := c.transferOf(a)
	if t.rom == nil {
		return lua.Int(0)
	}
	c.text = append(c.text[:0], make([]byte, t.length)...)
	copy(c.text, t.rom[min(t.from&0xffff, cart.ROMSize):])
	c.write(t.to, c.text)
	c.spend(16 * min(t.length, 4096))
	return lua.Int(t.length)
}

func (c *Console) cstore(a lua.Args) lua.Value {
	t := c.transferOf(a)
	if c.storage.roms[t.key] == nil && len(c.storage.roms) == maxStored {
		return lua.Int(0)
	}
	a.Charge(cart.ROMSize)
	changed := new(rom)
	if t.rom != nil {
		*changed = *t.rom
	}
	copy(changed[min(t.to&0xffff, cart.ROMSize):], c.read(t.from, t.length))
	c.storage.roms = with(c.storage.roms, t.key, changed)
	return lua.Int(t.length)
}

var validDataID = regexp.MustCompile(`^[a-z0-9_-]+$`)

func (c *Console) cartdata(a lua.Args) lua.Value {
	id, ok := a.String(0)
	if !ok || len(id) > maxDataIDLength {
		return lua.None
	}
	if !validDataID.Match(id) {
		return a.Abortf("cart data id: bad char or length in '%s': it takes 1 to 64 of a-z, 0-9, _ and -", id)
	}
	if string(id) == c.dataID {
		_, existed := c.storage.cartData[c.dataID]
		return lua.Bool(existed)
	}
	slot := slices.IndexFunc(c.dataIDs[:], func(used string) bool { return used == "" || used == string(id) })
	if slot < 0 {
		return a.Abortf("too many cartdata() slots: '%s' is id %d, and the limit is %d", id, maxDataIDs+1, maxDataIDs)
	}
	c.dataIDs[slot] = string(id)
	a.Charge(100 * len(c.storage.cartData))
	c.keepCartData()
	c.dataID = string(id)
	data, existed := c.storage.cartData[c.dataID]
	if !existed {
		data = new([cartDataSize]byte)
	}
	copy(c.RAM[addrCartData:], data[:])
	return lua.Bool(existed)
}

// keepCartData saves the open cart data, for a cart that opens it later in the run.
func (c *Console) keepCartData() {
	if c.dataID != "" {
		c.storage.cartData = with(c.storage.cartData, c.dataID, new([cartDataSize]byte(c.RAM[addrCartData:])))
	}
}

func (c *Console) dget(a lua.Args) lua.Value {
	if c.dataID == "" {
		return a.Abortf("dget called before cartdata()")
	}
	if i := a.Int(0); 0 <= i && i < cartDataSize/4 {
		return lua.Number(c.peek(addrCartData+4*i, 4))
	}
	return lua.Int(0)
}

func (c *Console) dset(a lua.Args) lua.Value {
	if c.dataID == "" {
		return a.Abortf("dset called before cartdata()")
	}
	if i := a.Int(0); 0 <= i && i < cartDataSize/4 {
		c.poke(addrCartData+4*i, 4, a.Num(1))
	}
	return lua.None
}
