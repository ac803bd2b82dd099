export const isFirefox = (): boolean => typeof navigator !== 'undefined' && /Firefox\//.test(navigator.userAgent);
