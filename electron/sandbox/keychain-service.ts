/** Through these a macOS program asks for what the keychain holds. */
const SERVICES = /com\.apple\.(SecurityServer|securityd\.xpc)/g;

/**
 * The library's policy for macOS denies every service but a fixed few, among them the keychain's, and has no setting
 * to leave one out. So they are renamed in the wrapped command, which holds the policy and not the user's text.
 */
export function withoutKeychainService(wrapped: string): string {
  return wrapped.replace(SERVICES, 'pier.no-such-service');
}
