package official

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// register numbers a list of values in the harness. Each request is a call, whose function and
// arguments are items of registers, and whose results replace a register.
type register int

const (
	regReturn   register         = iota // the request's own numbers; as its target, what the hook returns
	regSeen                             // the values that have been shown
	regTime                             // what time() gives
	regScratch                          // results that are soon used or not wanted
	regKept                             // more of those
	regAnswers                          // and more
	regLocals                           // the function that returns the file-level locals
	regButtons                          // btn's answers, and in the next register btnp's
	regFunction = regButtons + 2        // the first of those that hold a function each
)

// operand is an item of a register, counted from 1, or else a number.
type operand struct {
	register register
	item     int
	number   fixed.Num
}

func (r register) item(i int) operand { return operand{register: r, item: i} }
func number(n fixed.Num) operand      { return operand{number: n} }
func integer(i int) operand           { return number(fixed.FromInt(i)) }

// none is nil: the time has no second item.
var none = regTime.item(2)

// value is a value of the cart's. Unless it is a number or nil, id is its place in regSeen.
type value struct {
	kind lua.Type
	id   fixed.Num
}

var nilValue = value{kind: lua.TypeNil}

func (v value) operand() operand {
	switch v.kind {
	case lua.TypeNumber:
		return number(v.id)
	case lua.TypeNil:
		return none
	}
	return regSeen.item(v.id.Int())
}

// list is a call's arguments or results.
type list []value

func (l list) at(i int) value {
	if i < len(l) {
		return l[i]
	}
	return nilValue
}

func (l list) operands() []operand {
	operands := make([]operand, len(l))
	for i, v := range l {
		operands[i] = v.operand()
	}
	return operands
}

const (
	markLength = 10
	// maxText keeps a request within the 6,912 bytes that the harness borrows.
	maxText = 1024
	// heldLines is the most lines of an error that PICO-8 prints as it exits.
	heldLines = 64

	channelStdin  = 0x804
	channelStdout = 0x805
)

// wire speaks to the harness. Requests wait until an answer is needed. After the first error it
// does nothing, and answers with zeros.
type wire struct {
	in   *bufio.Writer
	out  *bufio.Reader
	mark []byte
	err  error
	// log gets the lines that are not the harness's. The latest are held until the harness speaks
	// again, as they may be PICO-8's last words.
	log  func(line string)
	held []string
	// functions are those of the harness and of PICO-8, as they were before the cart ran.
	functions map[string]operand
}

func newWire(p *process, mark string) *wire {
	return &wire{
		in: bufio.NewWriter(p.stdin), out: bufio.NewReaderSize(p.stdout, 256<<10),
		mark: []byte(mark), log: func(string) {},
	}
}

// request sends two packets, each of a size that the harness knows: a header, then the operands
// followed by their numbers.
func (w *wire) request(to register, operands ...operand) {
	words := make([]fixed.Num, len(operands))
	for i, o := range operands {
		if o.item == 0 {
			if !slices.Contains(words[len(operands):], o.number) {
				words = append(words, o.number)
			}
			o.item = len(operands) + slices.Index(words[len(operands):], o.number) + 1
		}
		words[i] = fixed.Num(int(o.register)<<16 | o.item)
	}
	header := []fixed.Num{fixed.FromInt(int(to)), fixed.FromInt(len(operands)), fixed.FromInt(len(words))}
	_ = binary.Write(w.in, binary.LittleEndian, append(header, words...)) // see flush
}

// call calls one of the functions.
func (w *wire) call(to register, function string, args ...operand) operand {
	w.request(to, append([]operand{w.functions[function]}, args...)...)
	return to.item(1)
}

// set puts values in a register.
func (w *wire) set(to register, values ...operand) operand {
	if len(values) == 0 {
		values = []operand{none}
	}
	return w.call(to, "select", append([]operand{integer(1)}, values...)...)
}

// text puts a string of at most maxText bytes in a register.
func (w *wire) text(to register, text string) operand {
	codes := make([]operand, min(len(text), maxText))
	for i := range codes {
		codes[i] = integer(int(text[i]))
	}
	return w.call(to, "chr", codes...)
}

// plain returns a value that is no table or function. text is that of a string.
func (w *wire) plain(to register, v lua.Value, text string) operand {
	switch {
	case v == lua.None || v == lua.Nil:
		return none
	case v.IsNumber():
		return number(v.Num())
	case v == lua.True:
		return w.call(to, "rawequal", none, none)
	case v == lua.False:
		return w.call(to, "rawequal", none, integer(0))
	}
	return w.text(to, text)
}

// table returns a register as a table, in another.
func (w *wire) table(to, of register) operand {
	return w.call(to, "rawget", w.functions["registers"], integer(int(of)))
}

// ask calls one of the functions, and returns its results.
func (w *wire) ask(function string, args ...operand) list {
	w.call(regScratch, function, args...)
	return w.show(regScratch)
}

func (w *wire) show(r register) list {
	w.call(regScratch, "show", w.table(regScratch, r))
	return w.readList()
}

// entries returns a table's keys and values, by turns.
func (w *wire) entries(table value) []value {
	w.call(regScratch, "show", table.operand())
	return w.readValues()
}

// isTrue tells which boolean a value is.
func (w *wire) isTrue(v value) bool {
	return v.kind != lua.TypeNil && (v.kind != lua.TypeBoolean || w.ask("tonum", v.operand()).at(0).id != 0)
}

// numberOf reads an argument as PICO-8's functions do.
func (w *wire) numberOf(v value) fixed.Num {
	if v.kind == lua.TypeNumber {
		return v.id
	}
	n, _ := fixed.Parse(w.bytesOf(v))
	return n
}

// bytesOf returns a string's characters, or a number's.
func (w *wire) bytesOf(v value) []byte {
	if v.kind == lua.TypeNumber {
		return fixed.Append(nil, v.id)
	}
	if v.kind != lua.TypeString {
		return nil
	}
	const most = 4096 // values from one call
	var text []byte
	for left := int(uint16(w.ask("rawlen", v.operand()).at(0).id.Int())); left > 0; left -= most {
		for _, code := range w.ask("ord", v.operand(), integer(len(text)+1), integer(min(left, most))) {
			text = append(text, byte(code.id.Int()))
		}
	}
	return text
}

// peek fills data from the cart's memory.
func (w *wire) peek(addr int, data []byte) {
	for part := range slices.Chunk(data, 8192) {
		w.call(regScratch, "serial", integer(channelStdout), integer(addr), integer(len(part)))
		// A line follows, in case it takes a printh to flush PICO-8's output.
		w.call(regScratch, "show", w.table(regScratch, regTime))
		if w.flush(); w.err == nil {
			_, w.err = io.ReadFull(w.out, part)
		}
		if w.err == nil {
			if next, err := w.out.Peek(len(w.mark)); err == nil && !bytes.Equal(next, w.mark) {
				w.err = errGarbled
			}
		}
		w.readValues()
		addr += len(part)
	}
}

// poke writes to the cart's memory.
func (w *wire) poke(addr int, data []byte) {
	for part := range slices.Chunk(data, 4096) {
		w.call(regScratch, "serial", integer(channelStdin), integer(addr), integer(len(part)))
		_, _ = w.in.Write(part) // see flush
		addr += len(part)
	}
}

var errGarbled = errors.New("serial did not deliver the bytes that were asked for")

// flush ignores errors: a process that has stopped reading has an output that ends, and what
// comes before that end tells why.
func (w *wire) flush() { _ = w.in.Flush() }

// readList reads a table that has only positions for keys.
func (w *wire) readList() (values list) {
	for entry := range slices.Chunk(w.readValues(), 2) {
		if place := entry[0].id.Int(); place > 0 && len(entry) == 2 {
			for len(values) < place {
				values = append(values, nilValue)
			}
			values[place-1] = entry[1]
		}
	}
	return values
}

// readValues reads what one call of show prints.
func (w *wire) readValues() (values []value) {
	for w.flush(); w.err == nil; {
		line, err := w.out.ReadSlice('\n')
		if !errors.Is(err, bufio.ErrBufferFull) {
			w.err = err
		}
		line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte{'\n'}), []byte{'\r'})
		said, isOurs := bytes.CutPrefix(line, w.mark)
		switch v, isValue := parseValue(said); {
		case isOurs && isValue:
			values = append(values, v)
		case isOurs && len(said) == 0:
			w.release(len(w.held))
			return values
		case w.err == nil || len(line) > 0:
			w.held = append(w.held, strings.ToValidUTF8(string(line), "\ufffd"))
			w.release(len(w.held) - heldLines)
		}
	}
	return nil
}

// release passes the oldest held lines to the log.
func (w *wire) release(count int) {
	for ; count > 0; count-- {
		w.log(w.held[0])
		w.held = w.held[1:]
	}
}

// parseValue reads a type's name and a number: table0x0003.0000.
func parseValue(text []byte) (value, bool) {
	for kind := lua.TypeNumber; kind <= lua.TypeThread; kind++ {
		if digits, ok := bytes.CutPrefix(text, []byte(kind.String())); ok {
			id, ok := fixed.Parse(digits)
			return value{kind, id}, ok
		}
	}
	return value{}, false
}
