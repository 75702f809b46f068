/** One of pi's providers that has a sign-in. */
export interface SignInOffer {
  id: string;
  name: string;
  isSignedIn: boolean;
}

export interface SignIns {
  offers: SignInOffer[];
  /** Whose sign-ins these are. */
  keeper: 'pier' | 'pi' | 'profile';
  notices: string[];
}

export interface SignInQuestion {
  id: string;
  message: string;
  placeholder?: string;
  isSecret: boolean;
  options?: { id: string; label: string }[];
}

/** What pi's login flow has to say. Each field replaces the last of its kind. */
export interface SignInStep {
  message?: string;
  url?: string;
  code?: string;
  question?: SignInQuestion;
}
