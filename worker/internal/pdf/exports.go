package pdf

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
)

// scratchBytes is the room in the engine's memory for the results of one call.
const scratchBytes = 256

// export is a function of the WebAssembly module.
type export interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

// exports calls PDFium's functions directly. Laying out a page takes several calls for each glyph,
// and through go-pdfium's wrappers, which lock and allocate, each costs about ten times as much.
// go-pdfium keeps the types that this needs in an internal package, so they are reached by reflection.
type exports struct {
	implementation reflect.Value
	memory         interface {
		Read(offset, size uint32) ([]byte, bool)
		Size() uint32
	}
	scratch uint64
	stack   [8]uint64
	// err is the first failure. Later calls do nothing, and return 0.
	err error

	loadText, closeText, countChars, unicode, isGenerated, isHyphen, isUnmapped export
	origin, looseBox, inkBox, matrix, fontSize, textObject, font, fontName      export
	rotation, countObjects, object, countFormObjects, formObject                export
	objectType, objectMatrix, drawMode                                          export
	bounds, clip, countClipPaths, countClipSegments, clipSegment                export
	renderMode, setRenderMode, setStrokeWidth, transform                        export
	countSegments, segment, segmentType, segmentPoint                           export
}

func newExports(instance pdfium.Pdfium) (*exports, error) {
	e := &exports{implementation: reflect.ValueOf(instance.GetImplementation())}
	memory := e.implementation.Elem().FieldByName("Module").MethodByName("Memory").Call(nil)[0]
	reflect.ValueOf(&e.memory).Elem().Set(memory)
	var malloc export
	lookUp := e.implementation.MethodByName("Fn")
	for name, function := range map[string]*export{
		"malloc": &malloc, "FPDFText_LoadPage": &e.loadText, "FPDFText_ClosePage": &e.closeText,
		"FPDFText_CountChars": &e.countChars, "FPDFText_GetUnicode": &e.unicode, "FPDFText_IsGenerated": &e.isGenerated,
		"FPDFText_IsHyphen": &e.isHyphen, "FPDFText_HasUnicodeMapError": &e.isUnmapped, "FPDFText_GetCharOrigin": &e.origin,
		"FPDFText_GetLooseCharBox": &e.looseBox, "FPDFText_GetCharBox": &e.inkBox, "FPDFText_GetMatrix": &e.matrix,
		"FPDFText_GetFontSize": &e.fontSize, "FPDFText_GetTextObject": &e.textObject, "FPDFTextObj_GetFont": &e.font,
		"FPDFFont_GetBaseFontName": &e.fontName, "FPDFPage_GetRotation": &e.rotation,
		"FPDFPage_CountObjects": &e.countObjects, "FPDFPage_GetObject": &e.object,
		"FPDFFormObj_CountObjects": &e.countFormObjects, "FPDFFormObj_GetObject": &e.formObject,
		"FPDFPageObj_GetType": &e.objectType, "FPDFPageObj_GetMatrix": &e.objectMatrix,
		"FPDFPageObj_GetBounds": &e.bounds, "FPDFPageObj_GetClipPath": &e.clip, "FPDFClipPath_CountPaths": &e.countClipPaths,
		"FPDFClipPath_CountPathSegments": &e.countClipSegments, "FPDFClipPath_GetPathSegment": &e.clipSegment,
		"FPDFTextObj_SetTextRenderMode": &e.setRenderMode, "FPDFPageObj_SetStrokeWidth": &e.setStrokeWidth,
		"FPDFPageObj_Transform": &e.transform, "FPDFTextObj_GetTextRenderMode": &e.renderMode,
		"FPDFPath_GetDrawMode": &e.drawMode, "FPDFPath_CountSegments": &e.countSegments, "FPDFPath_GetPathSegment": &e.segment,
		"FPDFPathSegment_GetType": &e.segmentType, "FPDFPathSegment_GetPoint": &e.segmentPoint,
	} {
		found, ok := lookUp.Call([]reflect.Value{reflect.ValueOf(name)})[0].Interface().(export)
		if !ok {
			return nil, fmt.Errorf("PDFium has no function %s", name)
		}
		*function = found
	}
	e.scratch = e.call(malloc, scratchBytes)
	return e, e.err
}

// address returns where a page that go-pdfium loaded is in the engine's memory.
func (e *exports) address(page references.FPDF_PAGE) uint64 {
	handle := e.implementation.Elem().FieldByName("pageRefs").MapIndex(reflect.ValueOf(page))
	return handle.Elem().FieldByName("handle").Elem().Uint()
}

// call returns a function's 32-bit result.
func (e *exports) call(function export, arguments ...uint64) uint64 {
	if e.err != nil {
		return 0
	}
	copy(e.stack[:], arguments)
	e.err = function.CallWithStack(context.Background(), e.stack[:])
	if e.err != nil {
		return 0
	}
	return uint64(uint32(e.stack[0]))
}

// count calls a function that returns a count, or -1 for none.
func (e *exports) count(function export, arguments ...uint64) uint64 {
	return uint64(max(int32(e.call(function, arguments...)), 0))
}

// double calls a function that returns a double.
func (e *exports) double(function export, arguments ...uint64) float64 {
	e.call(function, arguments...)
	return math.Float64frombits(e.stack[0])
}

// results returns what the last call wrote to the scratch memory.
func (e *exports) results() results {
	written, _ := e.memory.Read(uint32(e.scratch), scratchBytes) // The module allocated it, so it is in range.
	return written
}

type results []byte

func (r results) float(index int) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(r[4*index:])))
}

func (r results) double(index int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(r[8*index:]))
}

func (r results) matrix() matrix {
	return matrix{r.float(0), r.float(1), r.float(2), r.float(3), r.float(4), r.float(5)}
}

// display returns the transformation from a page's space to the page as it is shown, with y growing
// downwards.
func (e *exports) display(page uint64) matrix {
	m := matrix{a: 1, d: -1}
	for range e.count(e.rotation, page) % 4 {
		m = m.then(matrix{b: 1, c: -1})
	}
	return m
}
