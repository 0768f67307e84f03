/** Games to start from. They need only the built-in definitions. */
export const PRESETS = [
  { title: "LEGO", position: "lego(s, h<=3)(6, 5)", rules: "Cut a brick in two, and raise either piece by a layer. There are three layers." },
  { title: "LEGO, middle moves", position: "lego(s/m, h<=4)(7, 5)", rules: "Cut a brick in two and raise either piece, or in three and raise the middle one. There are four layers." },
  { title: "Nim", position: "nim(3, 5, 7)", rules: "Take any number of counters from one heap." },
  { title: "Kayles", position: "kayles(11)", rules: "Knock down one pin, or two that stand side by side." },
  { title: "Grundy’s game", position: "grundys(13)", rules: "Split a heap into two unequal heaps." },
  { title: "Wythoff", position: "wythoff(9, 12)", rules: "Take any number from one heap, or the same number from both." },
  { title: "Chomp", position: "chomp([6, 6, 6, 6])", rules: "Take a square, with all to its right and below. The square × is poisoned, and may not be taken." },
  { title: "Cram", position: "cram(5, 4)", rules: "Put a domino on two free squares." },
  { title: "Domineering", position: "domineering(board(4, 4))", rules: "Put a domino on two free squares: Left upright, and Right across." },
  { title: "Clobber", position: 'clobber(board(["xox", "oxo", "xox"]))', rules: "Move a stone of yours onto a neighbour of the other colour, which goes. Left has the dark stones." },
];
