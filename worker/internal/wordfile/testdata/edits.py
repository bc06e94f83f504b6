"""Edits and reads Word files with python-docx, as the tests' independent writer and reader.

edits.py write FOLDER CASES BASE...   writes N-theirs, N-mine and N-both.docx for each case N, from the bases in turn
edits.py new FILE                     writes a document that has some of everything
edits.py read FILE...                 prints what each file says, as JSON
"""

import copy
import io
import json
import random
import struct
import sys
import zlib

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Inches
from docx.text.paragraph import Paragraph
from docx.text.run import Run
from lxml import etree

WORDS = ["budget", "river", "policy", "garden", "vendor", "engine", "winter", "market", "signal", "harbour", "ledger", "forest", "tariff", "bridge"]
W = nsdecls("w")


def sentence(rng):
    return f"The {' '.join(rng.sample(WORDS, 5))} is {rng.randrange(10**6)}."


def png(shade):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    return io.BytesIO(b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(bytes([0, shade]))) + chunk(b"IEND", b""))


def notes_part(document, kind):
    return next((rel.target_part for rel in document.part.rels.values() if rel.reltype.endswith(f"/{kind}s")), None)


def add_note(document, kind, text):
    """Adds a comment or a footnote, and returns its id."""
    part = notes_part(document, kind)
    if part is None:
        rules = "".join(f'<w:footnote w:type="{name}" w:id="{i}"><w:p><w:r><w:{name}/></w:r></w:p></w:footnote>' for i, name in enumerate(["separator", "continuationSeparator"]))
        markup = f"<w:{kind}s {W}>{rules if kind == 'footnote' else ''}</w:{kind}s>"
        name = f"{kind}s".upper()
        part = Part(PackURI(f"/word/{kind}s.xml"), getattr(CONTENT_TYPE, f"WML_{name}"), markup.encode(), document.part.package)
        document.part.relate_to(part, getattr(RELATIONSHIP_TYPE, name))
    root = getattr(part, "element", None)
    if root is None:
        root = parse_xml(part.blob)
    number = max([int(note.get(qn("w:id"))) for note in root], default=0) + 1
    author = 'w:author="Ana" w:date="2026-01-02T03:04:00Z"' if kind == "comment" else ""
    root.append(parse_xml(f'<w:{kind} {W} w:id="{number}" {author}><w:p><w:r><w:{"annotation" if author else kind}Ref/></w:r><w:r><w:t>{text}</w:t></w:r></w:p></w:{kind}>'))
    part._blob = etree.tostring(root)
    return number


def sort_footnotes(document):
    """LibreOffice reads footnotes by their order, and not by their ids."""
    part = notes_part(document, "footnote")
    if part is None:
        return
    root = parse_xml(part.blob)
    notes = {note.get(qn("w:id")): note for note in root if note.get(qn("w:type")) is None}
    for note in notes.values():
        root.remove(note)
    for number, reference in enumerate(document.element.iter(qn("w:footnoteReference")), 2):
        root.append(notes[reference.get(qn("w:id"))])
        root[-1].set(qn("w:id"), str(number))
        reference.set(qn("w:id"), str(number))
    part._blob = etree.tostring(root)


def new(path):
    rng, document = random.Random(0), docx.Document()
    document.sections[0].header.paragraphs[0].text = sentence(rng)
    document.sections[0].footer.paragraphs[0].text = sentence(rng)
    for part in range(4):
        document.add_heading(f"Part {WORDS[part]}", 1)
        for _ in range(3):
            document.add_paragraph(" ".join(sentence(rng) for _ in range(3)))
        document.add_paragraph("")
        for _ in range(2):
            document.add_paragraph(sentence(rng), style=["List Bullet", "List Number"][part % 2])
        table = document.add_table(3, 3, style=["Table Grid", "Light Shading Accent 1"][part % 2])
        for cell in table._cells:
            cell.text = f"{rng.choice(WORDS)} {rng.randrange(10**6)}"
        document.add_paragraph(sentence(rng))
    document.save(path)


def spots(document):
    """Lists the paragraphs that hold only plain runs, each with one of those."""
    found = []
    for root in [document.element.body] + [part._element for part in headers(document)]:
        for p in root.iter(qn("w:p")):
            plain = all(e.tag in (qn("w:r"), qn("w:t"), qn("w:pPr")) or e.getparent().tag.endswith(("Pr", "tabs", "Bdr")) or e.tag == qn("w:rPr") for e in p.iterdescendants())
            texts = [t for t in p.iter(qn("w:t")) if len((t.text or "").strip()) > 3]
            holders = {a.tag for a in p.iterancestors()}
            if plain and texts and not list(p.iter(qn("w:sectPr"))) and not holders & {qn("w:txbxContent"), qn("w:sdt")}:
                found.append((p, texts[0]))
    return found


def headers(document):
    first = document.sections[0]
    return [part for part in (first.header, first.footer) if not part.is_linked_to_previous]


def edit(document, p, t, rng):
    paragraph, run = Paragraph(p, document._body), t.getparent()
    kinds = ["word", "sentence", "strike", "centre", "tracked"]
    if p.getparent() is document.element.body:
        kinds += ["insert", "heading", "item", "delete", "comment", "picture", "table", "link"]
        # LibreOffice 7.4 gives a footnote in a section of several columns the text of another.
        kinds += ["footnote"] * (len(document.sections) == 1)
    elif p.getparent().tag == qn("w:tc"):
        kinds += ["row", "insert"]
    kind, text = rng.choice(kinds), sentence(rng)
    if kind == "word":
        t.text = t.text[:2] + rng.choice(WORDS) + t.text[2:]
    elif kind == "sentence":
        paragraph.add_run(" " + text)
    elif kind == "strike":
        Run(run, paragraph).font.double_strike = True
    elif kind == "centre":
        paragraph.alignment = 1
    elif kind == "tracked":
        p.append(parse_xml(f'<w:ins {W} w:id="9000" w:author="Bo" w:date="2026-01-02T03:04:00Z"><w:r><w:t xml:space="preserve"> {text}</w:t></w:r></w:ins>'))
    elif kind == "insert":
        paragraph.insert_paragraph_before(text)
    elif kind == "heading":
        style = document.styles.add_style(f"Style {rng.randrange(10**6)}", 1)
        style.font.double_strike = True
        paragraph.insert_paragraph_before(text, style)
    elif kind == "item":
        added = paragraph.insert_paragraph_before(text)._p
        if p.pPr is not None:
            added.insert(0, copy.deepcopy(p.pPr))
    elif kind == "delete":
        p.getparent().remove(p)
    elif kind == "comment":
        number = add_note(document, "comment", text)
        run.addprevious(parse_xml(f'<w:commentRangeStart {W} w:id="{number}"/>'))
        run.addnext(parse_xml(f'<w:r {W}><w:commentReference w:id="{number}"/></w:r>'))
        run.addnext(parse_xml(f'<w:commentRangeEnd {W} w:id="{number}"/>'))
    elif kind == "footnote":
        p.append(parse_xml(f'<w:r {W}><w:footnoteReference w:id="{add_note(document, "footnote", text)}"/></w:r>'))
    elif kind == "picture":
        paragraph.insert_paragraph_before().add_run().add_picture(png(rng.randrange(256)), Inches(1))
    elif kind == "table":
        table = document.add_table(1, 2)
        table.cell(0, 0).text, table.cell(0, 1).text = text, sentence(rng)
        paragraph.insert_paragraph_before(sentence(rng))
        p.addprevious(table._tbl)
        paragraph.insert_paragraph_before(sentence(rng))
    elif kind == "link":
        link = document.part.relate_to(f"https://example.org/{rng.randrange(10**6)}", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        paragraph.insert_paragraph_before()._p.append(parse_xml(f'<w:hyperlink {nsdecls("w", "r")} r:id="{link}"><w:r><w:t>{text}</w:t></w:r></w:hyperlink>'))
    elif kind == "row":
        row = p.getparent().getparent()
        added = copy.deepcopy(row)
        for cell in added.iterchildren(qn("w:tc")):
            cell[:] = [*cell.findall(qn("w:tcPr")), parse_xml(f"<w:p {W}><w:r><w:t>{sentence(rng)}</w:t></w:r></w:p>")]
        row.addprevious(added)


def write(folder, cases, bases):
    for case in range(cases):
        for name, sides in (("theirs", [0]), ("mine", [1]), ("both", [0, 1])):
            document = docx.Document(bases[case % len(bases)])
            places = spots(document)
            chosen = random.Random(case).sample(range(len(places)), min(len(places), 10))
            for side in sides:
                for index in chosen[side::2]:
                    edit(document, *places[index], random.Random(f"{case} {index}"))
            sort_footnotes(document)
            document.save(f"{folder}/{case}-{name}.docx")


def read(path):
    """Returns a line for each paragraph that has something in it, with its notes, links, pictures and the formatting that edit sets."""
    document = docx.Document(path)
    notes = {}
    for kind in ("comment", "footnote"):
        part = notes_part(document, kind)
        for note in [] if part is None else parse_xml(part.blob):
            notes[kind + "Reference", note.get(qn("w:id"))] = "".join(t.text or "" for t in note.iter(qn("w:t"))).strip()
    struck = {style.style_id for style in document.styles if style.type == 1 and style.font.double_strike}
    lines = []
    for part, root in [(document.part, document.element.body)] + [(each.part, each._element) for each in headers(document)]:
        for p in root.iter(qn("w:p")):
            line = ""
            if any(a.tag == qn("w:txbxContent") for a in p.iterancestors()):
                continue
            for e in p.iter():
                tag = etree.QName(e).localname
                if tag == "t" and next(e.iterancestors(qn("w:p"))) is p:
                    is_struck = e.getparent().xpath("w:rPr/w:dstrike[not(@w:val) or @w:val='true' or @w:val='1']") if e.getparent().tag == qn("w:r") else False
                    line += (e.text or "").upper() if is_struck or p.style in struck else e.text or ""
                elif tag in ("commentReference", "footnoteReference"):
                    line += f"[{notes[tag, e.get(qn('w:id'))]}]"
                elif tag == "commentRangeStart" or tag == "ins" and e.getparent() is p and "<ins>" not in line:
                    line += f"<{tag}>"
                elif tag == "hyperlink" and e.get(qn("r:id")) and "example.org" in part.rels[e.get(qn("r:id"))].target_ref:
                    line += f"<{part.rels[e.get(qn('r:id'))].target_ref}>"
                elif tag == "blip" and e.get(qn("r:embed")) and len(part.rels[e.get(qn("r:embed"))].target_part.blob) < 100:
                    line += f"<picture {zlib.crc32(part.rels[e.get(qn('r:embed'))].target_part.blob)}>"
            if line.strip():
                lines.append(("cell: " if p.getparent().tag == qn("w:tc") else "") + ("centred: " if p.xpath("w:pPr/w:jc[@w:val='center']") else "") + line.strip())
    return lines


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(sys.argv[2], int(sys.argv[3]), sys.argv[4:])
    elif sys.argv[1] == "new":
        new(sys.argv[2])
    else:
        json.dump({path: read(path) for path in sys.argv[2:]}, sys.stdout)
