// How a query matches a text, for the search, the filter and the landing of a hit alike.
noken.matching = (() => {
  const QUOTES = /["`´ʼ‘’‚‛“”„«»‹›′″「」『』]/;
  const SPACES = /[\s·↵⇥]/; // the last three stand for spaces, where tokens are shown

  function foldOne(character) {
    if (QUOTES.test(character)) return "'";
    if (SPACES.test(character)) return " ";
    const plain = character.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
    if (plain.length === character.length) return plain;
    return plain ? character : "'"; // a lone accent is forgiven, like an apostrophe
  }

  // Without case or accents, and with one sort of quote and of space. Every character keeps its place.
  const fold = (text) => text.replace(/[^ !#-@a-z]/gu, foldOne);

  // Patterns for a folded text: the query as a phrase, and each of its words. Quotes count for nothing.
  function patterns(query) {
    const literal = (character) => character.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
    const words = fold(query).replaceAll("'", "").split(" ").filter(Boolean);
    const sources = words.map((word) => [...word].map(literal).join("'*"));
    return { phrase: sources.join("'* [ ']*"), words: sources };
  }

  return { fold, patterns };
})();
