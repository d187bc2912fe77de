package inspector_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkOpen reads 200,000 short records in each format.
func BenchmarkOpen(b *testing.B) {
	const records, perFrame = 200_000, 100
	for _, c := range []struct{ name, header, line string }{
		{"jsonl", "", `{"frame":%[1]d,"object":"rock_%[2]d","x":%[3]d.25,"y":-%[2]d.5,"hp":3}`},
		{"csv", "frame,object,x,y,hp\n", `%[1]d,rock_%[2]d,%[3]d.25,-%[2]d.5,3`},
		{"csv-commas", "frame;object;x;y;hp\n", `%[1]d;rock_%[2]d;%[3]d,25;-%[2]d,5;3`},
		{"hashes", "", `%[3]d 9f3a%04[2]x`},
		{"hashes-labelled", "", `[12:00:01] frame %[3]d: crc=9f3a%04[2]x`},
		{"log", "", "F%[1]d: DELETE  [NAME]rock_%[2]d\n[COORD]x= %[3]d.250000  y= -24.000000\n"},
		{"chrome", "[", `{"name":"job %[2]d","cat":"game","ph":"X","ts":%[3]d.5,"dur":7,"pid":1,"tid":%[2]d},`},
	} {
		var log strings.Builder
		log.WriteString(c.header)
		for i := range records {
			fmt.Fprintf(&log, c.line+"\n", i/perFrame, i%perFrame, i)
		}
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(log.Len()))
			b.ReportAllocs()
			for b.Loop() {
				openText(b, log.String())
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*records), "ns/record")
		})
	}
}
