package relink

// maxData is far past any Go program's initialised data.
const maxData = 64 << 20

// A data segment for memory 0 has its constant address between these.
const beforeAddress, afterAddress = "\x00\x41", "\x0b"

// rewriteData makes a data section one segment. Go's linker leaves out every run of zeros,
// which makes 100,000 segments whose headers pack far worse than the zeros would.
func rewriteData(section []byte, studied bool) []byte {
	var memory []byte
	in := reader{rest: section}
	for range in.unsigned() {
		if !in.accept(beforeAddress) {
			return section
		}
		address := in.constant()
		if address < 0 || address > maxData || !in.accept(afterAddress) {
			return section
		}
		content := in.sized()
		memory = append(memory, make([]byte, max(0, address+len(content)-len(memory)))...)
		copy(memory[address:], content)
	}
	if in.bad || in.more() {
		return section
	}
	if studied && !dropLines(memory) {
		return rewriteData(section, false)
	}
	return appendSized([]byte("\x01"+beforeAddress+"\x00"+afterAddress), memory)
}
