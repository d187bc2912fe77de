package relink

import (
	"encoding/binary"
	"slices"
)

// A scope is the whole function, or a loop over some of its pieces. Scopes nest.
//
// A jump forwards leaves a block that ends where its piece begins, and a jump backwards repeats a
// loop that begins there. Only a way into the middle of a scope still needs the counter: the scope
// tests it at its start, where zero means "from the top".
type scope struct {
	first, last int
	outer       *scope
	labels      []label // of its blocks
	entries     []label // those that the counter may lead to
}

// A label is a place to branch to: twice the number of a piece, and one more for the way into the
// middle of the loop that the piece begins.
type label int

func start(piece int) label  { return label(2 * piece) }
func middle(piece int) label { return label(2*piece + 1) }

// A builder writes a function with direct branches.
type builder struct {
	*function
	within []*scope // per piece, its innermost scope
	root   *scope
	out    []byte
	// Per label, and per piece that begins a loop, how many blocks are open round the one that it names.
	blockLevel, loopLevel []int
	level                 int
}

// structured returns the function's new body.
func (f *function) structured() []byte {
	b := &builder{function: f, blockLevel: make([]int, 2*len(f.pieces)), loopLevel: make([]int, len(f.pieces))}
	b.nest()
	for i, p := range f.pieces {
		if i > 0 && p.resumed {
			b.enter(i, b.root)
		}
		for _, e := range p.exits {
			if e.to > i {
				around, l := b.route(i, e.to)
				around.labels = append(around.labels, l)
				if l != start(e.to) {
					b.enter(e.to, b.loopAt(int(l/2)))
				}
			}
		}
	}
	b.out = append(b.out, f.head...)
	b.scope(b.root)
	return append(b.out, opUnreachable, opEnd)
}

// nest finds the loops. Where two overlap, the earlier grows to hold the later.
func (b *builder) nest() {
	last := slices.Repeat([]int{-1}, len(b.pieces))
	for i, p := range b.pieces {
		for _, e := range p.exits {
			if e.to != unwind && e.to <= i {
				last[e.to] = i
			}
		}
	}
	for first := len(last) - 1; first >= 0; first-- {
		for i := first + 1; i <= last[first]; i = max(i, last[i]) + 1 {
			last[first] = max(last[first], last[i])
		}
	}
	b.root = &scope{first: -1, last: len(last) - 1}
	s := b.root
	for i := range last {
		for i > s.last {
			s = s.outer
		}
		if last[i] >= 0 {
			s = &scope{first: i, last: last[i], outer: s}
		}
		b.within = append(b.within, s)
	}
}

// loopAt is the loop that a piece begins, or nil.
func (b *builder) loopAt(piece int) *scope {
	if s := b.within[piece]; s.first == piece {
		return s
	}
	return nil
}

// around is the scope in which a piece's start has its label.
func (b *builder) around(piece int) *scope {
	if loop := b.loopAt(piece); loop != nil {
		return loop.outer
	}
	return b.within[piece]
}

// route gives the label that a jump forwards branches to, and its scope.
func (b *builder) route(from, to int) (*scope, label) {
	s, l := b.around(to), start(to)
	for s.first > from {
		s, l = s.outer, middle(s.first)
	}
	return s, l
}

// enter lets the counter lead from the start of a scope to a piece within it.
func (b *builder) enter(piece int, outermost *scope) {
	for s, l := b.around(piece), start(piece); ; s, l = s.outer, middle(s.first) {
		if s.labels, s.entries = append(s.labels, l), append(s.entries, l); s == outermost {
			return
		}
	}
}

func (b *builder) open(begin string) (level int) {
	b.out = append(b.out, begin...)
	b.level++
	return b.level - 1
}

func (b *builder) close() {
	b.out = append(b.out, opEnd)
	b.level--
}

func (b *builder) branch(op byte, level int) {
	b.out = binary.AppendUvarint(append(b.out, op), uint64(b.level-1-level))
}

func (b *builder) constant(n int) {
	b.out = append(b.out, opI32Const)
	for ; n >= 0x40; n >>= 7 {
		b.out = append(b.out, byte(n)|0x80)
	}
	b.out = append(b.out, byte(n))
}

func (b *builder) setCounter(n int) {
	b.constant(n)
	b.out = append(b.out, setCounter...)
}

func (b *builder) scope(s *scope) {
	slices.Sort(s.labels)
	labels := slices.Compact(s.labels)
	for _, l := range slices.Backward(labels) {
		b.blockLevel[l] = b.open(beginBlock)
	}
	b.dispatch(s)
	arrive := func(l label) {
		if len(labels) > 0 && labels[0] == l {
			labels = labels[1:]
			b.close()
		}
	}
	for i := max(s.first, 0); i <= s.last; i++ {
		arrive(start(i))
		loop := b.loopAt(i)
		if loop == nil || loop == s {
			b.piece(i)
			continue
		}
		if len(loop.entries) > 0 {
			b.setCounter(0)
		}
		arrive(middle(i))
		b.loopLevel[i] = b.open(beginLoop)
		b.scope(loop)
		b.close()
		i = loop.last
	}
}

// dispatch follows the counter, if it is set. That is rare, so a row of tests will do.
func (b *builder) dispatch(s *scope) {
	if len(s.entries) == 0 {
		return
	}
	slices.Sort(s.entries)
	b.out = append(b.out, getCounter...)
	b.open(beginIf)
	for _, l := range slices.Backward(slices.Compact(slices.Clone(s.entries))) {
		b.out = append(b.out, getCounter...)
		b.constant(b.pieces[(l+1)/2].counter)
		b.out = append(b.out, opI32AtLeast)
		b.branch(opBrIf, b.blockLevel[l])
	}
	b.close()
}

func (b *builder) piece(index int) {
	p := &b.pieces[index]
	for _, e := range p.exits {
		b.out = append(b.out, e.before...)
		switch {
		case e.to != unwind:
			b.level += e.depth
			b.jump(index, e)
			b.level -= e.depth
		case e.conditional:
			// The same bytes after every call pack better than a branch, whose label varies.
			b.out = append(b.out, beginIf+"\x41\x01\x0f\x0b"...) // 1, return, end
		default:
			b.out = append(b.out[:len(b.out)-len(loadStackPointer)], opReturn)
		}
	}
	b.out = append(b.out, p.tail...)
}

func (b *builder) jump(from int, e exit) {
	level, counter := b.loopLevel[e.to], -1
	if e.to > from {
		_, l := b.route(from, e.to)
		if level = b.blockLevel[l]; l != start(e.to) {
			counter = b.pieces[e.to].counter
		}
	} else if len(b.loopAt(e.to).entries) > 0 {
		counter = 0
	}
	// Nothing reads the counter unless a branch has just set it, so it may be set for one not taken.
	if counter >= 0 {
		b.setCounter(counter)
	}
	if e.conditional {
		b.branch(opBrIf, level)
	} else {
		b.branch(opBr, level)
	}
}
