//go:build !js

package pin

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/internal/symbols"
	"github.com/dandyscope/dandyscope/inspector/internal/tracer"
)

// OSRandom is entropy, from the kernel or the processor.
var OSRandom = &Class{
	Name:        "os-random",
	Cure:        "Seed every generator from the replay, and sort a hash table's keys before going through them.",
	when:        func(Level) string { return "the system gives other random bytes" },
	unavailable: tracer.Available,
}

func init() { OSRandom.apply = applyRandom }

// StartBytes names, as a call, the random bytes that the kernel gives each new program.
const StartBytes = "AT_RANDOM"

const (
	randomDevice, urandomDevice = 0x108, 0x109
	uuidFile                    = "/proc/sys/kernel/random/uuid"
	// longestDraw is all that one call gives; the program asks again for the rest.
	longestDraw = 32<<20 - 1
	// seedDraws is how many of a thread's first draws may seed a generator.
	seedDraws = 16
)

// stirrers are the generators that stir addresses, ids and the time into their seed: OpenSSL's, which Node uses, and Ruby's.
// Each is known by a function of its library, and draws at least so many bytes.
var stirrers = map[string]uint64{"RAND_bytes": 32, "rb_random_real": 16}

func stirs(t tracer.Thread, size uint64) bool {
	for function, least := range stirrers {
		if size >= least && slices.ContainsFunc(symbols.Mappings(t.ID()), func(m symbols.Mapping) bool { return symbols.Exports(m.Path, function) }) {
			return true
		}
	}
	return false
}

func applyRandom(w *World, level Level) {
	draws := map[string]int{}
	// Each thread has a stream of its own, so that the order of threads does not decide who gets what.
	draw := func(t tracer.Thread, call string, size uint64) []byte {
		draws[t.Lineage()]++
		name, seed := fmt.Sprint(t.Lineage(), " ", draws[t.Lineage()], " "), Pinned
		if w.reading(OSRandom, t, call) {
			seed = level
		}
		digest := sha256.Sum256(fmt.Append(nil, name, size))
		w.observed.Digests[OSRandom] += binary.LittleEndian.Uint64(digest[:])
		drawn := make([]byte, min(size, longestDraw))
		_, _ = rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, name, seed))).Read(drawn)
		return drawn
	}
	fill := func(c tracer.Call, call string, address, size uint64) {
		w.observed.Stirs = w.observed.Stirs || draws[c.Lineage()] < seedDraws && stirs(c, size)
		drawn := draw(c, call, size)
		if c.Return(int64(len(drawn))); !c.Write(address, drawn) {
			c.Return(tracer.BadAddress)
		}
	}
	plan := w.plan()
	plan.OnExec = append(plan.OnExec, func(img tracer.Image) { img.Write(img.Random(), draw(img, StartBytes, 16)) })
	plan.RandomInstruction = func(t tracer.Thread) uint64 { return binary.LittleEndian.Uint64(draw(t, "rdrand", 8)) }
	w.onOpen(func(c tracer.Call, i int) {
		if c.Path(i) == uuidFile {
			id := draw(c, "a read of "+uuidFile, 16)
			text := fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
			c.SetPath(i, w.file(text, []byte(text+"\n")))
		}
	})
	plan.Handle(func(c tracer.Call) { fill(c, "getrandom", c.Arg(0), c.Arg(1)) }, tracer.Getrandom)
	plan.Handle(func(c tracer.Call) {
		if device := c.Device(0); device != randomDevice && device != urandomDevice {
			return
		}
		buffer := []uint64{c.Arg(1), c.Arg(2)}
		if c.Number() == tracer.Readv {
			buffer = tracer.ReadWords(c, c.Arg(1), 2) // the first of several: a read may be short
		}
		if buffer != nil {
			fill(c, "a read of /dev/urandom", buffer[0], buffer[1])
		}
	}, tracer.Read, tracer.Pread64, tracer.Readv)
}
