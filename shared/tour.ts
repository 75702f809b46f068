/** The name of the built-in profile and of its scripted gateway. */
export const TOUR = 'tour';
