package relink

import "bytes"

// Go must be able to leave a function and come back into the middle of it, to switch goroutines. It
// therefore writes each as a loop round one table, and makes every jump, even that of an "if", set
// a counter and go through the table:
//
//	block                   ;; left in order to unwind the stack
//	  loop
//	    block … block
//	      br_table counter
//	    end  piece 0
//	    end  piece 1        ;; a jump is: counter = n; br loop
//	    …
//
// Fragments of that shape:
const (
	loadStackPointer = "\x23\x00\x21\x01"
	getCounter       = "\x20\x00"
	setCounter       = "\x21\x00"
	beginBlock       = "\x02\x40"
	beginLoop        = "\x03\x40"
	beginIf          = "\x04\x40"
)

// A function is a body of that shape, taken apart.
type function struct {
	head    []byte // its locals, and the loading of the stack pointer
	pieces  []piece
	returns bool // it holds a return instruction

	looped, unwinds bool // it has the loop, and the outer block
}

// A piece is code that is entered only at its start.
type piece struct {
	counter int // the least that leads here
	exits   []exit
	tail    []byte // the code after the last exit
	resumed bool   // the runtime may come back here
}

// An exit is a branch out of a piece, and the code since the last.
type exit struct {
	before      []byte
	to          int // a piece, or unwind
	depth       int // blocks of the piece's own round it
	conditional bool
	callee      int // to unwind: the function whose result decides, or indirect
}

const unwind, indirect = -1, -1

func parseFunction(body []byte) (*function, bool) {
	in := &reader{rest: body}
	for n := in.unsigned(); n > 0 && !in.bad; n-- {
		in.unsigned()
		in.byte()
	}
	if !in.accept(loadStackPointer) {
		return nil, false
	}
	f := &function{head: body[:len(body)-len(in.rest)]}
	f.unwinds = in.accept(beginBlock + beginLoop)
	f.looped = f.unwinds || in.accept(beginLoop)
	blocks := 0
	for in.accept(beginBlock) {
		blocks++
	}
	table, ok := readTable(in)
	if !ok {
		return nil, false
	}
	count := table[len(table)-1] + 1
	if !f.looped && blocks == count+1 {
		blocks, f.unwinds = count, true
	}
	if blocks != count {
		return nil, false
	}

	f.pieces = make([]piece, count)
	for counter := len(table) - 1; counter >= 0; counter-- {
		f.pieces[table[counter]] = piece{counter: counter, resumed: true}
	}
	for i := range f.pieces {
		if !f.readPiece(in, i, table) {
			return nil, false
		}
	}
	// The last piece has taken the first "end" of those that close the function.
	ending := ""
	if f.looped {
		ending += "\x00\x0b" // unreachable, end
	}
	if f.unwinds {
		ending += "\x41\x01\x0b" // 1, end
	}
	return f, string(in.rest) == ending
}

// readTable gives the piece for each counter, which must rise from 0 and leave none out.
func readTable(in *reader) (table []int, ok bool) {
	if !in.accept(getCounter) || in.byte() != opBrTable {
		return nil, false
	}
	for last, n := -1, in.unsigned(); n >= 0; n-- {
		next := in.unsigned()
		if in.bad || next != last && next != last+1 {
			return nil, false
		}
		table, last = append(table, next), next
	}
	return table, in.byte() == opEnd
}

func (f *function) readPiece(in *reader, index int, table []int) bool {
	p := &f.pieces[index]
	toLoop := len(f.pieces) - 1 - index
	toUnwind := toLoop
	if f.looped {
		toUnwind++
	}
	var code []byte
	depth, callee := 0, indirect
	for !in.bad {
		if counter, conditional, ok := readJump(in, depth+toLoop); ok {
			if !f.looped {
				return false
			}
			to := table[min(counter, len(table)-1)]
			p.exits, code = append(p.exits, exit{before: code, to: to, depth: depth, conditional: conditional}), nil
			continue
		}
		from := in.rest
		switch op, operand := in.instruction(); {
		case op == opNop:
			continue
		case op == opReturn:
			f.returns = true
		case op == opCall:
			callee = operand
		case op == opCallIndirect:
			callee = indirect
		case op >= opBlock && op <= opIf:
			depth++
		case op == opEnd && depth == 0:
			p.tail = code
			return true
		case op == opEnd:
			depth--
		case op != opBr && op != opBrIf || operand < depth:
		case op == opBrIf && f.unwinds && operand == depth+toUnwind && bytes.HasSuffix(code, []byte(loadStackPointer)):
			p.exits, code = append(p.exits, exit{code, unwind, depth, true, callee}), nil
			continue
		default:
			return false
		}
		code = append(code, from[:len(from)-len(in.rest)]...)
	}
	return false
}

// readJump takes a jump through the table, alone or as all of an "if", where one comes next.
func readJump(in *reader, toLoop int) (counter int, conditional, ok bool) {
	ahead := *in
	if conditional = ahead.accept(beginIf); conditional {
		toLoop++
	}
	if ahead.byte() != opI32Const {
		return 0, false, false
	}
	counter = ahead.constant()
	if counter < 0 || !ahead.accept(setCounter) || ahead.byte() != opBr || ahead.unsigned() != toLoop ||
		conditional && ahead.byte() != opEnd || ahead.bad {
		return 0, false, false
	}
	*in = ahead
	return counter, conditional, true
}
