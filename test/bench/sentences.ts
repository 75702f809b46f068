// Times the sentence streamer on a usual reply and on awkward ones, in deltas of four characters.
import { SentenceStreamer } from '../../shared/sentences.ts';

const UNITS = {
  prose: 'Dr. Lee read **3.5** pages of [the docs](https://example.com/a). It works, e.g. in `main.ts`!\n- One more.\n',
  'one line': 'It goes on. ',
  'no spaces': 'x',
  CJK: '他说好。',
  marks: '[*_](`. ',
};

for (const [name, unit] of Object.entries(UNITS)) {
  const times = [10_000, 10_000, 100_000, 1_000_000].map((length) => {
    const text = unit.repeat(length / unit.length);
    const streamer = new SentenceStreamer();
    const start = performance.now();
    for (let at = 0; at < text.length; at += 4) streamer.push(text.slice(at, at + 4));
    streamer.end();
    return `${length}: ${(performance.now() - start).toFixed(1)} ms`;
  });
  console.log(name.padEnd(10), times.slice(1).join('   ')); // The first run warms up.
}
