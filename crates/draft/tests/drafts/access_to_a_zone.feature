Feature: Access
  Scenario: Grant
    Given "Ada" is an operator
    When the admin grants "Ada" access to zone "Z1"
    Then "Ada" should have access to zone "Z1"
  Scenario: Revoke
    Given "Ada" has access to zone "Z1"
    When the admin revokes access to zone "Z1" from "Ada"
    Then "Ada" should not have access to zone "Z1"
