// The poem as text and as a picture.
const FONT = '64px "Noto Serif Tibetan", serif';
const [ROW, MARGIN] = [132, 120];
const TALLEST = 16000; // pixels; browsers give up on larger canvases

export function asText(lines) {
  const rows = lines.map((line) => (line.opens ? "\n" : "") + (line.text.trim() && `${line.text.trim()}\n`));
  return rows.join("").replace(/\n{3,}/g, "\n\n").trim() + "\n";
}

export function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function asPicture(text) {
  await document.fonts.load(FONT, "ཀ");
  const rows = text.trimEnd().split("\n");
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  pen.font = FONT;
  const width = Math.max(...rows.map((row) => pen.measureText(row).width)) + 2 * MARGIN;
  const height = rows.length * ROW + 2 * MARGIN;
  const scale = Math.min(1, TALLEST / height, TALLEST / width);
  Object.assign(canvas, { width: width * scale, height: height * scale });
  pen.scale(scale, scale);
  pen.fillStyle = "#f8f4ea";
  pen.fillRect(0, 0, width, height);
  Object.assign(pen, { font: FONT, fillStyle: "#2b2320", strokeStyle: "#8a2c22", lineWidth: 2 });
  pen.strokeRect(MARGIN / 3, MARGIN / 3, width - (2 * MARGIN) / 3, height - (2 * MARGIN) / 3);
  rows.forEach((row, at) => pen.fillText(row, MARGIN, MARGIN + (at + 0.6) * ROW));
  return new Promise((done) => canvas.toBlob(done));
}
