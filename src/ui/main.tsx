import { createRoot } from 'react-dom/client';
import './styles/fonts.css';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/page.css';
import './verdict/verdict.css';
import './theme.ts';
import { App } from './app.tsx';
import { startRunner } from './run/runner.ts';
import { startSearching } from './verdict/search.ts';
import { startNavigation } from './workspace/navigation.ts';

startRunner();
startSearching();
startNavigation();
createRoot(document.getElementById('root')!).render(<App />);
