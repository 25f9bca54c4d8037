// The types that the modules share.

/** 0 for the first player, and 1 for the second. */
type Side = 0 | 1;

/** The result of best play. What is not known has no Verdict. */
interface Verdict {
  /** 1 if the first player wins, -1 if the second does, and 0 for a draw. */
  sign: number;
  /** The first player's total minus the second's, with the points of the line so far. */
  score?: bigint | undefined;
  /** Plies to the end. A move's includes itself. */
  distance?: number | undefined;
}

interface Move {
  label: string;
  points: bigint;
  /** Its maker moves again. */
  again: boolean;
  /** The drawing of the position after it, unless there are too many to give. */
  text?: string | undefined;
  /** The index of an earlier move that `canonical` makes equal to it. */
  symmetricTo?: number | undefined;
  verdict?: Verdict | undefined;
}

/** What is known of one position. */
interface View {
  title: string;
  parameters: string[];
  notes: string[];
  text: string;
  turn: Side;
  isScored: boolean;
  /** Each player's points so far. */
  totals?: [bigint, bigint] | undefined;
  /** In the rules' order. There are none if the game is over, or the rules give UNKNOWN. */
  moves: Move[];
  /** It has other moves too, which a saved strategy leaves out. */
  isPartial?: boolean;
  verdict?: Verdict | undefined;
  /** How far it has been solved. At "distances" there is no more to learn. */
  solved: "no" | "verdicts" | "distances";
}

interface Analysis {
  verdict?: Verdict | undefined;
  moves: Pick<Move, "symmetricTo" | "verdict">[];
  notes: string[];
}

/** What chooses the game and its start, beside the rules. */
interface Setup {
  settings: [name: string, value: string][];
  isMisere: boolean;
  /** Play begins at the state that the command gave, and not where the settings say. */
  hasGivenStart: boolean;
}

/** All that the address holds. */
interface Place extends Setup {
  line: string[];
  /** How many moves of the line lead to the position that is shown. */
  ply: number;
  /** The side that the solver plays. */
  solver?: Side | undefined;
}

interface Variable {
  name: string;
  type: string;
  help: string;
  value?: string;
}

interface Description {
  description: string;
  parameters: Variable[];
  /** Those that can be set. */
  fields: Variable[];
  isScored: boolean;
}

interface Progress {
  phase: string;
  seconds: number;
  positions: number;
  fraction?: number | undefined;
  /** Moves that are proved, by their labels. */
  decided: Map<string, Verdict>;
}

/** How a long question is followed and stopped. */
interface Watch {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** A position's verdict, if it is known, and whose turn it is there. */
interface Judgement {
  verdict?: Verdict | undefined;
  turn: Side;
}

/** Answers questions about the position that a path of moves reaches. Each may throw a Failure. */
interface Source {
  describe(): Promise<Description>;
  /** It solves nothing. */
  look(path: string[], watch?: Watch): Promise<View>;
  analyze(path: string[], wanted: { withDistances: boolean; withSymmetry: boolean }, watch: Watch): Promise<Analysis>;
  /** A move that keeps the verdict, or with no verdict, a guess. */
  chooseMove(path: string[], watch: Watch): Promise<{ label: string; verdict?: Verdict | undefined }>;
  judge(path: string[], watch: Watch): Promise<Judgement>;
}

/** What `explore --html` writes. The first position is the start. */
interface SavedGame {
  title: string;
  description: string;
  parameters: string[];
  /** The moves that led to the start. */
  after: string[];
  notes: string[];
  /** Scored games: the points of those moves. */
  totals: [string, string] | null;
  isStrategy: boolean;
  positions: SavedPosition[];
}

type SavedPosition = [
  text: string,
  turn: Side,
  /** The number of a Winner in result.proto. */
  winner: number,
  /** It leaves out the points won on the way, but the start's has those of `totals`. */
  score: string | null,
  distance: number | null,
  bestMove: number | null,
  moves: [label: string, points: string, position: number, symmetricTo: number | null][],
];

// The parts of the API's messages that are used, as JSON. A winner that is not known is absent.

interface VerdictJson {
  winner?: string;
  score?: string;
  distance?: number;
}

interface MoveJson extends VerdictJson {
  move?: string;
  points?: string;
  again?: boolean;
  position?: string;
  symmetric_to?: number;
}

interface ResultJson {
  subject: {
    title?: string;
    parameters?: string[];
    scored?: boolean;
    start?: string;
    turn: string;
    notes?: string[];
    after?: string[];
  };
  probable_primes?: boolean;
  known?: VerdictJson;
  look: VerdictJson & { moves?: string[]; legal_moves?: MoveJson[]; first_total?: string; second_total?: string };
  analyze: VerdictJson & { moves?: MoveJson[] };
  evaluate: VerdictJson & { best_move: string };
}

interface ProgressJson {
  phase?: string;
  seconds?: number;
  positions?: string;
  fraction?: number;
  decided?: MoveJson[];
}

interface SessionJson {
  revision: number;
  query: {
    settings: { name: string; value: string }[];
    after: string[];
    fastest: boolean;
    misere: boolean;
    start?: object;
    budget?: { time_limit?: string };
  };
}
