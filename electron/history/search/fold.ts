/** Accents, the vowel points of Hebrew and Arabic, and what is invisible. Other marks spell different words. */
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\p{Default_Ignorable_Code_Point}/gu;
/** Unicode does not split these into a letter and an accent. */
const PLAIN: Record<string, string> = { ø: 'o', ł: 'l', đ: 'd', '’': "'" };
/** One or two of these make a word, so each is padded to the three characters that the index needs. */
const DENSE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;
const PADDING = '\x1f\x1f';

const folded = new Map<string, string>();

function foldCharacter(char: string): string {
  let result = folded.get(char);
  if (result === undefined) {
    // By way of capitals, so that ß meets ss and ς meets σ.
    const bare = char.normalize('NFKD').replace(IGNORED, '').toUpperCase().toLowerCase();
    result = PLAIN[bare] ?? bare.replace(DENSE, `$&${PADDING}`);
    folded.set(char, result);
  }
  return result;
}

/** Text as it is compared. Each character folds by itself, so a match can be traced back to the original. */
export function fold(text: string): string {
  return text.toLowerCase().replace(/\P{ASCII}/gu, foldCharacter);
}

export function wordsOf(query: string): string[] {
  const words = query.toWellFormed().split(/[\s\p{Cc}]+/u);
  return [...new Set(words.map(fold))].filter(Boolean);
}
