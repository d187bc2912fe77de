package inspector

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/dandyscope/dandyscope/inspector/internal/export"
	"github.com/dandyscope/dandyscope/inspector/internal/importer"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// Export writes f as "trace", "log", "jsonl", "csv" or "chrome".
func (f *File) Export(ctx context.Context, w io.Writer, format string) (err error) {
	out := bufio.NewWriterSize(w, 64<<10)
	source := export.Source{Run: f.run()}
	var header trace.Header
	if f.log == nil {
		header = f.trace.Header()
		source.TimeRate = header.TimeRate
	}
	switch format {
	case importer.Trace:
		if f.log != nil {
			err = f.convert(ctx, out, true)
		} else {
			_, err = f.trace.WriteTo(out)
		}
	case importer.Paper:
		err = export.Paper(ctx, out, source, len(header.Recipe) > 0)
	case importer.JSONL:
		err = export.JSONL(ctx, out, source)
	case importer.CSV:
		err = export.CSV(ctx, out, source)
	case importer.Chrome:
		err = export.Chrome(ctx, out, source)
	default:
		err = fmt.Errorf("cannot export to %q: the formats are trace, log, jsonl, csv and chrome", format)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// AppendLog appends a frame's CREATE, DELETE and ID events as rows of the paper's text log.
func AppendLog(rows []byte, f *trace.Frame) []byte { return export.AppendPaperRows(rows, f) }
