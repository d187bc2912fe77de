package relink

import "bytes"

// beginCall makes room for the return address, once any arguments are in place.
const beginCall = "\x20\x01\x41\x08\x6b"

// narrowResumption finds the few pieces at which Go's runtime does come back into a function. The
// rest then need no way in from the top, which makes them smaller and lets a browser keep more in registers.
//
// The runtime comes back after a call, and to a call without arguments, as when it runs deferred
// functions. It never comes back after a call of an endless function, given by its number, or after
// one within a block, which is for more stack or a nil pointer.
func (f *function) narrowResumption(endless map[int]bool) {
	afterCall := false
	for i := range f.pieces {
		p := &f.pieces[i]
		beginsWithCall := len(p.exits) > 0 && bytes.HasPrefix(p.exits[0].before, []byte(beginCall))
		p.resumed, afterCall = afterCall || beginsWithCall, false
		for n := range p.exits {
			if e := &p.exits[n]; e.to == unwind {
				e.conditional = e.depth == 0 && !endless[e.callee]
				afterCall = afterCall || e.conditional
			}
		}
	}
}
