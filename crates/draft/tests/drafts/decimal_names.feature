Feature: Releases whose numbers have the same figures

  Scenario: Replacing a release by one that is tested
    Given release 1.5 is live
    And release 15 is tested
    When the manager switches from release 1.5 to release 15
    Then release 15 should be live
