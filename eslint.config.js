import js from '@eslint/js';
import globals from 'globals';

export default [
    { ignores: ['build*/', 'sampler-*/'] },
    js.configs.recommended,
    {
        rules: {
            eqeqeq: 'error',
            'no-shadow': 'error',
            'no-var': 'error',
            'prefer-const': 'error',
            'no-restricted-properties': [
                'error',
                ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
                    property,
                    message: 'Names must stay text: use element() or textContent.',
                })),
            ],
        },
    },
    {
        files: ['src/**', 'tests/page/**', 'bench/**'],
        languageOptions: { globals: globals.browser },
    },
    { ignores: ['src/**'], languageOptions: { globals: globals.node } },
];
