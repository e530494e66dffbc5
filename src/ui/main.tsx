import { createRoot } from 'react-dom/client';

import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/page.css';
import './verdict/verdict.css';
import './theme.ts';
import { App } from './app.tsx';
import { startDeferred } from './deferred.ts';
import { startOffline } from './offline/offline.ts';
import { startRunner } from './run/runner.ts';
import { startSearching } from './verdict/search.ts';
import { startAddingLibraries } from './workspace/libraries.ts';
import { startNavigation } from './workspace/navigation.ts';

startRunner();
startDeferred();
startSearching();
startAddingLibraries();
startNavigation();
startOffline();
createRoot(document.getElementById('root')!).render(<App />);
