/** A pier that is also a π, above a wave. Stroke it on a 32 × 32 grid. */
export const LOGO_PATH = 'M8 10h16M12.5 10v9M19.5 10v9M7 24q2.25-2 4.5 0t4.5 0t4.5 0t4.5 0';
