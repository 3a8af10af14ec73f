package main

import (
	"debug/elf"
	"encoding/binary"
	"os"
	"slices"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// redirect makes this copy of the core call a function of ours in place of one that it imports.
// It does nothing to a library that is not 64-bit ELF.
func (c *core) redirect(name string, function uintptr) error {
	file, err := elf.Open(c.path)
	if err != nil || file.Class != elf.ELFCLASS64 {
		return nil
	}
	defer file.Close()
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return err
	}
	named := func(name string) int {
		return slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == name })
	}
	imported, known := named(name), named("retro_run")
	if imported < 0 || known < 0 {
		return nil
	}
	loadedAt, err := purego.Dlsym(c.library, "retro_run")
	if err != nil {
		return err
	}
	for _, section := range file.Sections {
		if section.Type != elf.SHT_RELA {
			continue
		}
		relocations := make([]elf.Rela64, section.Size/uint64(unsafe.Sizeof(elf.Rela64{})))
		if err := binary.Read(section.Open(), file.ByteOrder, relocations); err != nil {
			return err
		}
		for _, r := range relocations {
			if int(elf.R_SYM64(r.Info)) != imported+1 { // DynamicSymbols leaves out entry 0
				continue
			}
			if err := overwrite(loadedAt+uintptr(r.Off-symbols[known].Value), function); err != nil {
				return err
			}
		}
	}
	return nil
}

// overwrite sets a word of a library's data, which the loader may have made read-only.
func overwrite(address, value uintptr) error {
	page := address &^ uintptr(os.Getpagesize()-1)
	if err := unix.Mprotect(unsafe.Slice(pointerTo[byte](page), os.Getpagesize()), unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return err
	}
	*pointerTo[uintptr](address) = value
	return nil
}

// pointerTo is for an address in C's memory.
func pointerTo[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }
