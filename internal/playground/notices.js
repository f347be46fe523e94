// The licence notices that must travel with the bundle.
import { readdir, readFile } from "node:fs/promises";

/** @param {string} folder a package's */
async function noticeOf(folder) {
  const { name, version, license, repository } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file)).sort();
  const texts = await Promise.all(files.map((file) => readFile(`${folder}/${file}`, "utf8")));
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} names no licence`);
    texts.push(`Licence: ${license}. The package has no licence file; its source is ${repository.url ?? repository}.`);
  }
  return `== ${name} ${version}\n\n${texts.join("\n").replaceAll("\r\n", "\n").trim()}\n`;
}

/**
 * Returns the notice of every package that a build read.
 * @param {import("esbuild").Metafile} metafile
 */
export async function licenceNotices(metafile) {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  const notices = await Promise.all([...new Set(folders)].map(noticeOf));
  return notices.sort().join("\n");
}
