package importer

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// finish merges the records into frames, and takes each frame's digest.
func (b *builder) finish(ctx context.Context) error {
	l := b.log
	l.store.index()
	if b.opts.Rollback {
		l.keepLastTellings()
	}
	l.digests = make([]uint64, l.Len())
	l.Totals.Frames = int64(l.Len())
	seen := make([]uint32, l.names.n) // per object, the position of its last frame, plus 1

	var frame int64
	warned := false
	d := l.decoder()
	d.retold = func(object, field string, before, after trace.Value) {
		if object == "" && l.Objects == 0 && l.idField == "" && namesObjects(field) {
			l.idField = field
		}
		if !warned {
			warned = true
			b.warnRetold(frame, object, field, before, after)
		}
	}
	for i := range l.digests {
		if i%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if repeats := l.summarise(i, seen); repeats && !warned {
			frame = l.Number(i)
			if _, err := d.decode(i); err != nil {
				return err
			}
			// Going on would drop every row but the last, and could call runs equal that are not.
			if warned && b.opts.Key != "" && !l.sawKey && l.Objects == 0 {
				return fmt.Errorf("no record has the column %q that --key names, and frame %d has several that disagree", b.opts.Key, frame)
			}
		}
	}
	return nil
}

func (b *builder) warnRetold(frame int64, object, field string, before, after trace.Value) {
	advice := "use --rollback if frames are simulated again"
	if object != "" {
		field = object + "." + field
	} else if b.log.Objects == 0 {
		advice += ", or --key COLUMN if the records are objects"
	}
	b.warnf("frame %d is the first that is told twice and disagrees: %q is %q, then %q; the last telling counts (%s)",
		frame, field, excerpt([]byte(before.String())), excerpt([]byte(after.String())), advice)
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd6e8feb86659fd93)
	return hi ^ lo
}

// summarise counts the frame at position i and takes its digest, a sum over
// its records, so that their order does not count. It reports whether a record
// repeats an earlier one's subject: order then decides, and goes into the sum.
func (l *Log) summarise(i int, seen []uint32) (repeats bool) {
	var sum, order uint64
	for _, p := range l.store.records(i) {
		f, name := l.forms[p.uint()], p.uint()
		subject := l.names.at(int(name)).digest
		switch f.kind {
		case taskRecord:
			l.Totals.Spans++
			if isTask(trace.SpanKind(p[0])) {
				l.Totals.Tasks++
			}
			continue
		case eventRecord:
			l.Totals.Events++
			subject = mix(subject, l.names.at(int(p.uint())).digest)
		case ownRecord, objectRecord:
		default:
			continue
		}
		digest := mix(mix(subject, f.digest), xxhash.Sum64(p))
		if f.kind != eventRecord {
			if seen[name] == uint32(i+1) {
				repeats, order = true, order+1
				digest = mix(digest, order)
			} else if f.kind == objectRecord {
				l.Totals.Objects++
				if seen[name] == 0 {
					l.Objects++
				}
			}
			seen[name] = uint32(i + 1)
		}
		sum += digest
	}
	l.digests[i] = sum
	return repeats
}
